/* One rule of any format, and what it matches. */
#ifndef PAPIINSTR_COMMON_FILTER_RULE_H
#define PAPIINSTR_COMMON_FILTER_RULE_H

#include "common/filter/subject.h"
#include "common/profile.h"

enum pi_rule_kind {
  PI_RULE_NAME,
  PI_RULE_GLOBAL_NAME, /* written with a leading :: */
  PI_RULE_SIGNATURE,
  PI_RULE_FILE,
  /* From here on, those of other tools. */
  PI_RULE_SCOREP_REGION,
  PI_RULE_SCOREP_MANGLED,
  PI_RULE_SCOREP_FILE,
  PI_RULE_TAU_ROUTINE,
  PI_RULE_TAU_FORTRAN, /* a routine's pattern in lower case */
  PI_RULE_TAU_FILE,
};

struct pi_rule {
  enum pi_rule_kind kind;
  bool excludes;
  const char *pattern; /* for fnmatch */
  /* If a TAU routine has parameters: a pattern for the end of a C++ signature without spaces. */
  const char *overload;
  const char *text, *origin; /* as in struct pi_filter_verdict */
  unsigned line;
  pi_settings profile;
  unsigned order;           /* among all the rules of the filter */
  struct pi_rule *same_key; /* the previous rule with this key in the index */
};

/* Whether `rule` has a say about `subject`. The thread must be in the "C" locale, where fnmatch
 * compares bytes and does not allocate. */
bool pi_rule_matches(const struct pi_rule *rule, const struct pi_filter_subject *subject);

bool pi_rule_is_native(const struct pi_rule *rule);
bool pi_rule_is_for_files(const struct pi_rule *rule);
/* False for file rules and for a bare star. */
bool pi_rule_names_functions(const struct pi_rule *rule);

/* Lambdas, and the interfaces of OPARI2 and of Kokkos's tools, whatever the filter says. */
bool pi_scorep_never_measures(const struct pi_filter_subject *subject);

#endif
