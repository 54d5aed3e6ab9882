/* A row for each call. Probes fill a fixed buffer, which is handed over whenever it is full. */
#ifndef PAPIINSTR_RUNTIME_RECORD_TRACE_H
#define PAPIINSTR_RUNTIME_RECORD_TRACE_H

#include "runtime/record/measuring.h"

struct pi_thread;

struct pi_traced_call {
  const struct pi_site *site;
  uint64_t depth;
  uint64_t began, ended; /* pi_time() */
  uint64_t elapsed[];    /* for each measure, waits too */
};

struct pi_trace {
  char *next, *end, *start; /* the buffer */
  /* If set, it is called on the traced thread as each call returns. */
  void (*watch)(struct pi_trace *trace, const struct pi_function *returning);
  uint64_t thread;
  uint64_t label;       /* the same, unless `watch` finds that the program has its own number */
  struct pi_ring *ring; /* the sink's; null while calibrating */
  struct pi_recent_calls *recent; /* null unless only slow calls are traced; see recent_calls.h */
  struct pi_arena arena;
};

/* Set from above, before measuring starts. With no `start` there are no traces. */
struct pi_trace_sink {
  /* These two give the trace a buffer. False if memory ran out. */
  bool (*start)(struct pi_trace *trace);
  void (*hand_over)(struct pi_thread *thread);
  void (*finish)(struct pi_thread *thread);
  void (*watch)(struct pi_trace *trace, const struct pi_function *returning);
};

PI_SHARED struct pi_trace_sink pi_trace_sink;

void pi_trace_use(struct pi_trace *trace, char *buffer, size_t size);
/* Null if memory ran out. */
struct pi_trace *pi_trace_new(bool kept, uint64_t thread);
void pi_trace_free(struct pi_trace *trace);
/* In a forked child, for a probe that was interrupted: what it adds goes nowhere. */
void pi_trace_abandon(struct pi_trace *trace);
/* For a thread and its trace. With `is_last` it needs the lock. */
void pi_trace_flush(struct pi_thread *thread, struct pi_trace *trace, bool is_last);

PI_INLINE size_t pi_traced_call_size(void) {
  return sizeof(struct pi_traced_call) + pi_measure_count() * sizeof(uint64_t);
}

PI_INLINE void pi_describe_call(struct pi_traced_call *call, const struct pi_frame *frame,
                                unsigned measures, uint64_t ended, const uint64_t *elapsed) {
  *call = (struct pi_traced_call){pi_callpath_site(frame->callpath), frame->depth - 1, frame->began,
                                  ended};
  _Pragma("GCC unroll 4") for (unsigned i = 0; i < measures; i++) call->elapsed[i] = elapsed[i];
}

/* True if room has to be made before the next call is added. */
PI_INLINE bool pi_trace_add(struct pi_trace *trace, const struct pi_frame *frame, unsigned measures,
                            uint64_t ended, const uint64_t *elapsed) {
  struct pi_traced_call *call = (struct pi_traced_call *)trace->next;
  pi_describe_call(call, frame, measures, ended, elapsed);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  trace->next = (char *)(call->elapsed + measures);
  if (PI_UNLIKELY(trace->watch))
    trace->watch(trace, call->site->function);
  return trace->next >= trace->end;
}

#endif
