/* The call tree summed into a call graph. */
#ifndef PAPIINSTR_CLI_VIEW_CALLS_H
#define PAPIINSTR_CLI_VIEW_CALLS_H

#include "cli/result/result.h"

struct call {
  /* No caller stands for code that is not timed, and only beside other callers of the callee. */
  const struct function *caller, *callee;
  struct cost cost;  /* the count is of all the calls, and the figures leave out the recursive */
  int64_t recursive; /* calls that found the callee open: their figures are in that outer call's */
};

/* An array of struct call, one for each pair, ordered by the caller's index, with no caller last.
 * It needs LOAD_CALLPATHS and LOAD_RECURSIONS. The figures live in the result's memory. */
GArray *calls_of(const struct result *result);

#endif
