/* Lines from the lists of tools whose formats we do not read. As rules of ours they would match
 * nothing, or select what they were written to leave out. */
#ifndef PAPIINSTR_COMMON_FILTER_FOREIGN_H
#define PAPIINSTR_COMMON_FILTER_FOREIGN_H

#include "common/filter/error.h"

/* Fails, naming the tool, if `rule` is such a line. */
bool pi_refuse_foreign_rule(const char *rule, struct pi_filter_error *error);

#endif
