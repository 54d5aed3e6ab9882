/* Score-P's filter format: blocks of INCLUDE and EXCLUDE lists, split into words at spaces. */
#ifndef PAPIINSTR_COMMON_FILTER_SCOREP_H
#define PAPIINSTR_COMMON_FILTER_SCOREP_H

#include "common/filter/error.h"
#include "common/filter/rules.h"

bool pi_is_scorep_filter(const char *text);
bool pi_parse_scorep_filter(struct pi_rules *rules, char *text, const char *origin,
                            struct pi_filter_error *error);

#endif
