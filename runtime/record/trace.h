/* A row for each call. Probes fill a fixed buffer, which is drained whenever it is full. */
#ifndef PAPIINSTR_RUNTIME_RECORD_TRACE_H
#define PAPIINSTR_RUNTIME_RECORD_TRACE_H

#include "runtime/record/thread.h"

struct pi_traced_call {
  const struct pi_site *site;
  uint64_t depth;
  uint64_t began, ended; /* pi_time() */
  uint64_t elapsed[];    /* for each measure, waits too */
};

/* A file that grows under a hidden name until it is published. */
struct pi_trace_file {
  uint64_t rows;
  bool published, failed;
  uint64_t chunk;        /* of a trace that is cut into several files */
  uint64_t settled_rows; /* those of calls that are over, and their bytes */
  off_t settled_size;
};

struct pi_trace {
  char *next, *end, *start;
  /* If set, it is called on the traced thread as each call returns. */
  void (*watch)(struct pi_trace *trace, const struct pi_function *returning);
  /* Open calls are written when the process is about to end. If it goes on, as after a failed exec,
   * their rows are taken back. */
  bool adding_open_calls, has_open_calls;
  bool kept; /* false while calibrating */
  uint64_t thread, second_thread;
  struct pi_trace_file own, second;
  struct pi_arena arena;
};

/* Set from above, before measuring starts. With no `drain` there are no traces. */
struct pi_trace_sink {
  /* Empties the thread's buffer. With `publish`, its files get their real names. */
  void (*drain)(struct pi_thread *thread, bool publish);
  void (*watch)(struct pi_trace *trace, const struct pi_function *returning);
};

PI_SHARED struct pi_trace_sink pi_trace_sink;

/* Null if memory ran out. */
struct pi_trace *pi_trace_new(bool kept, uint64_t thread);
void pi_trace_free(struct pi_trace *trace);
void pi_trace_flush(struct pi_thread *thread, bool publish);

PI_INLINE size_t pi_traced_call_size(void) {
  return sizeof(struct pi_traced_call) + pi_measure_count() * sizeof(uint64_t);
}

PI_INLINE void pi_describe_call(struct pi_traced_call *call, const struct pi_frame *frame,
                                uint64_t ended, const uint64_t *elapsed) {
  *call = (struct pi_traced_call){pi_callpath_site(frame->callpath), frame->depth - 1, frame->began,
                                  ended};
  for (unsigned i = 0, count = pi_measure_count(); i < count; i++)
    call->elapsed[i] = elapsed[i];
}

/* True if pi_trace_flush has to come before the next call is added. */
PI_INLINE bool pi_trace_add(struct pi_trace *trace, const struct pi_frame *frame, uint64_t ended,
                            const uint64_t *elapsed) {
  struct pi_traced_call *call = (struct pi_traced_call *)trace->next;
  pi_describe_call(call, frame, ended, elapsed);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  trace->next += pi_traced_call_size();
  if (PI_UNLIKELY(trace->watch))
    trace->watch(trace, call->site->function);
  return trace->next >= trace->end;
}

#endif
