/* Results that timed different functions can be added or compared only after each is made to look
 * as if it had timed none that another merely counted. The runtime does the same to a function that
 * it stops timing. */
#ifndef PAPIINSTR_CLI_RESULT_FOLD_H
#define PAPIINSTR_CLI_RESULT_FOLD_H

#include "cli/result/result.h"

/* `untimed` is indexed like result->functions, and the result has its call paths. Those functions
 * keep only their calls: their self figures go to their callers, and their callees hang under
 * those. Functions and sites stay where they are in memory. */
void result_fold(struct result *result, const bool *untimed);
/* For the functions that `other` has as counted only. */
void result_fold_like(struct result *result, const struct result *other);

#endif
