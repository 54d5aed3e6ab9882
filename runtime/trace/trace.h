/* A row for each call. Probes fill a fixed buffer, which is written out whenever it is full. */
#ifndef PAPIINSTR_RUNTIME_TRACE_TRACE_H
#define PAPIINSTR_RUNTIME_TRACE_TRACE_H

#include "runtime/thread.h"

struct pi_traced_call {
  const struct pi_function *function;
  uint64_t depth;
  uint64_t began, ended; /* pi_time() */
  uint64_t elapsed[];
};

/* A file that grows under a hidden name until it is published. */
struct pi_trace_file {
  uint64_t rows;
  bool published, failed;
  uint64_t chunk;        /* ODP's files only */
  uint64_t settled_rows; /* those of calls that are over, and their bytes; not for ODP's files */
  off_t settled_size;
};

struct pi_trace {
  char *next, *end, *start;
  bool seeks_odp_thread;
  /* Open calls are written when the process is about to end. If it goes on, as after a failed exec,
   * their rows are taken back. */
  bool adding_open_calls, has_open_calls;
  bool kept; /* false while calibrating */
  uint64_t thread, odp_thread;
  struct pi_trace_file own, odp;
  struct pi_arena arena;
};

/* Null if memory ran out. */
struct pi_trace *pi_trace_new(bool kept, uint64_t thread);
void pi_trace_free(struct pi_trace *trace);

PI_INLINE size_t pi_traced_call_size(unsigned width) {
  return sizeof(struct pi_traced_call) + width * sizeof(uint64_t);
}

void pi_trace_seek_odp_thread(struct pi_trace *trace, const struct pi_function *returning);

/* True if pi_trace_flush has to come before the next call is added. */
PI_INLINE bool pi_trace_add(struct pi_trace *trace, const struct pi_frame *frame, unsigned width,
                            uint64_t ended, const uint64_t *elapsed) {
  struct pi_traced_call *call = (struct pi_traced_call *)trace->next;
  call->function = frame->arc->activity->entry.owner;
  call->depth = frame->depth - 1;
  call->began = frame->began;
  call->ended = ended;
  for (unsigned i = 0; i < width; i++)
    call->elapsed[i] = elapsed[i];
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  trace->next += pi_traced_call_size(width);
  if (PI_UNLIKELY(trace->seeks_odp_thread))
    pi_trace_seek_odp_thread(trace, call->function);
  return trace->next >= trace->end;
}

/* The calls that a buffer held, on their way to a file. */
struct pi_batch {
  const char *start;
  size_t count;
  struct pi_clock clock;
  uint32_t counting; /* as in pi_counters */
};

const struct pi_traced_call *pi_batch_call(const struct pi_batch *batch, size_t index);

/* Nanoseconds since 1970. */
uint64_t pi_trace_wall_ns(const struct pi_batch *batch, uint64_t time);

/* Empties the thread's buffer. With `publish`, its files get their real names. */
void pi_trace_flush(struct pi_thread *thread, bool publish);

#endif
