#ifndef PAPIINSTR_CLI_RESULT_SUMMARY_H
#define PAPIINSTR_CLI_RESULT_SUMMARY_H

#include "cli/result/result.h"

/* Fills in what follows from all rows together: labels, the call tree's links, and the percentiles
 * and minima of a sum. */
void summarize(struct result *result);
/* The part of that which a change to the call paths undoes. */
void link_call_tree(struct result *result);

#endif
