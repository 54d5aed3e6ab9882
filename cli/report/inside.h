/* The calls inside a slow one, from its thread's trace. */
#ifndef PAPIINSTR_CLI_REPORT_INSIDE_H
#define PAPIINSTR_CLI_REPORT_INSIDE_H

#include "cli/result/result.h"

struct opened_call {
  const struct function *function;
  const struct slow_call *call;
  struct inner_calls *inside; /* null if no trace has the call */
  int64_t distance_ns;        /* between its start there and in slowest.csv */
};

/* Reads the traces once, in memory that grows with the call paths only. Returns whether any of the
 * calls was found. */
bool inside_find(const struct result *result, const GPtrArray *directories,
                 struct opened_call *calls, unsigned count);
/* Prints and frees what was found. */
void inside_finish(struct opened_call *call, const char *moment);

#endif
