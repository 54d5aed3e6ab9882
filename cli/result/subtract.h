/* Takes one snapshot of a process from a later one, cell by cell, by the schema's rules. */
#ifndef PAPIINSTR_CLI_RESULT_SUBTRACT_H
#define PAPIINSTR_CLI_RESULT_SUBTRACT_H

#include "cli/result/result.h"

/* Whether one timed a function that the other only counted. Both then need their call paths. */
bool subtraction_folds(const struct result *later, const struct result *earlier);

/* Leaves in `later` the calls that began in between, the figures of that time, and the durations of
 * the calls that ended in it; no slowest calls. Such a function is folded in both. One that did not
 * run stays in the array, with no processes. Without sites, balances over threads are lost. */
void result_subtract(struct result *later, struct result *earlier);

#endif
