/* Pairs the functions of two results. */
#ifndef PAPIINSTR_CLI_DIFF_FUNCTIONS_H
#define PAPIINSTR_CLI_DIFF_FUNCTIONS_H

#include "cli/diff/changes.h"

/* An array of struct change, the largest first. Those that did not change are included. */
GArray *changes_of_functions(const struct comparison *comparison);

#endif
