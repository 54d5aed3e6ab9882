/* Streams trace-THREAD.csv files, in memory that does not grow with them. */
#ifndef PAPIINSTR_CLI_RESULT_TRACE_H
#define PAPIINSTR_CLI_RESULT_TRACE_H

#include "cli/result/result.h"

/* Valid during the callback only. */
struct trace_call {
  const char *thread;   /* from the file's name */
  const char *function; /* as in the file: not checked to be UTF-8 */
  int64_t timestamp_ns, depth;
  int64_t return_ns;     /* or MISSING */
  int64_t time_ns;       /* or MISSING */
  const int64_t *values; /* inclusive, indexed like the result's measures; each may be MISSING */
  bool starts_thread;    /* it is the first of its file to be visited */
};

bool trace_exists(const char *directory);
/* Visits every call that began in the window, thread by thread, each thread's in the order of
 * return. */
void trace_read(const char *directory, const struct result *result,
                void (*visit)(const struct trace_call *call, void *context), void *context);

#endif
