/* TAU's select files: lists of routines and of files to include and to exclude, one on a line. */
#ifndef PAPIINSTR_COMMON_FILTER_TAU_H
#define PAPIINSTR_COMMON_FILTER_TAU_H

#include "common/filter/error.h"
#include "common/filter/rules.h"

bool pi_is_tau_filter(const char *text);
bool pi_parse_tau_filter(struct pi_rules *rules, char *text, const char *origin,
                         struct pi_filter_error *error);

#endif
