#ifndef PAPIINSTR_COMMON_FILTER_MATCH_H
#define PAPIINSTR_COMMON_FILTER_MATCH_H

#include "common/filter/rules.h"

/* Whether `rule` has a say about `subject`. The thread must be in the "C" locale, where fnmatch
 * compares bytes and does not allocate. */
bool pi_rule_matches(const struct pi_rule *rule, const struct pi_filter_subject *subject);

#endif
