/* The call tree summed into a call graph. */
#ifndef PAPIINSTR_CLI_VIEW_CALLS_H
#define PAPIINSTR_CLI_VIEW_CALLS_H

#include "cli/result/result.h"

struct call {
  const struct function *caller, *callee;
  struct cost cost;
};

/* An array of struct call, one for each pair, ordered by the caller's index. The figures live in
 * the result's memory. */
GArray *calls_of(const struct result *result);

#endif
