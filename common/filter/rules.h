/* The parsed form of a filter, shared by the parsers and by the code that decides. */
#ifndef PAPIINSTR_COMMON_FILTER_RULES_H
#define PAPIINSTR_COMMON_FILTER_RULES_H

#include "common/filter/filter.h"
#include "common/filter/index.h"

enum pi_rule_kind {
  PI_RULE_NAME,
  PI_RULE_GLOBAL_NAME, /* written with a leading :: */
  PI_RULE_SIGNATURE,
  PI_RULE_FILE,
  PI_RULE_SCOREP_REGION,
  PI_RULE_SCOREP_MANGLED,
  PI_RULE_SCOREP_FILE,
};

struct pi_rule {
  enum pi_rule_kind kind;
  bool excludes;
  const char *pattern;
  const char *text, *origin; /* as in struct pi_filter_verdict */
  unsigned line;
  unsigned profile;
  /* Set by pi_filter_append. */
  unsigned order;
  struct pi_rule *same_key; /* the previous rule with this key in the index */
};

struct pi_filter {
  struct pi_arena *arena;
  unsigned profile;
  unsigned rule_count;
  unsigned include_count; /* of rules in our format */
  bool has_scorep_file, uses_declarations;
  struct pi_rule_index rules, scorep_file_rules;
};

void pi_filter_append(struct pi_filter *filter, const struct pi_rule *rule);

/* The parsers take normalized text that lives in the arena, and cut it up. */
bool pi_filter_parse_lines(struct pi_filter *filter, char *text, const char *origin,
                           struct pi_filter_error *error);
bool pi_filter_parse_rule(struct pi_filter *filter, char *text, struct pi_filter_error *error);
bool pi_filter_is_scorep(const char *text);
bool pi_filter_parse_scorep(struct pi_filter *filter, char *text, const char *origin,
                            struct pi_filter_error *error);

/* pi_filter_add_file, once the file has been read into the arena. */
bool pi_filter_add_text(struct pi_filter *filter, char *text, const char *origin,
                        struct pi_filter_error *error);

#endif
