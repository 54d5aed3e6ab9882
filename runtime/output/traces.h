/* trace-THREAD.csv. */
#ifndef PAPIINSTR_RUNTIME_OUTPUT_TRACES_H
#define PAPIINSTR_RUNTIME_OUTPUT_TRACES_H

#include "runtime/record/trace.h"
#include "runtime/snapshot/snapshot.h"

/* The calls that a buffer held, on their way to a file. */
struct pi_batch {
  const char *start;
  size_t count;
  struct pi_clock clock;
  uint32_t counting; /* as in pi_counters */
};

typedef void pi_trace_format(struct pi_trace *trace, const struct pi_batch *batch, bool publish);

/* Turns traces on. `second` may be null; it gets every call as well. */
void pi_traces_start(pi_trace_format *second);
/* For a process that is about to end, with its threads held. */
void pi_traces_publish(const struct pi_snapshot *snapshot);

const struct pi_traced_call *pi_batch_call(const struct pi_batch *batch, size_t index);

/* Nanoseconds since 1970. */
uint64_t pi_trace_wall_ns(const struct pi_batch *batch, uint64_t time);

#endif
