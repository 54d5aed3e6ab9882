#ifndef PAPIINSTR_CLI_RESULT_SUMMARY_H
#define PAPIINSTR_CLI_RESULT_SUMMARY_H

#include "cli/result/result.h"

/* Fills in what follows from all rows together: labels, the call tree's links, and the percentiles
 * and minima of a sum. */
void summarize(struct result *result);

#endif
