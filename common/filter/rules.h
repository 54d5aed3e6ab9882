/* All the rules of a filter: the parsers add to them, and the last that matches decides. */
#ifndef PAPIINSTR_COMMON_FILTER_RULES_H
#define PAPIINSTR_COMMON_FILTER_RULES_H

#include "common/filter/index.h"

struct pi_rules {
  struct pi_arena *arena;
  pi_settings profile; /* the command line's */
  unsigned count;
  /* The first rule is ours and includes, and no other tool's file has brought its own default. */
  bool starts_empty;
  bool has_scorep_file, uses_signatures, uses_files;
  const char *remark; /* see pi_filter_remark */
  /* Score-P and TAU ask about the file first, and about the function only if the file passes. */
  struct pi_rule_index main, foreign_files;
};

void pi_rules_append(struct pi_rules *rules, const struct pi_rule *rule);
/* Null if no rule matches. Needs the "C" locale. */
const struct pi_rule *pi_rules_decide(const struct pi_rules *rules,
                                      const struct pi_filter_subject *subject);

#endif
