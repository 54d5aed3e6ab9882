#include "runtime/record/trace.h"

enum {
  CALIBRATION_BUFFER_SIZE = 16 << 10
};

struct pi_trace_sink pi_trace_sink;

/* It ends one call early, since a signal handler may jump away before it is handed over. */
void pi_trace_use(struct pi_trace *trace, char *buffer, size_t size) {
  trace->next = trace->start = buffer;
  trace->end = buffer + size - 2 * pi_traced_call_size();
}

struct pi_trace *pi_trace_new(bool kept, uint64_t thread) {
  struct pi_arena arena = {0};
  struct pi_trace *trace =
      pi_alloc_touched(&arena, sizeof *trace + (kept ? 0 : CALIBRATION_BUFFER_SIZE));
  if (!trace)
    return NULL;
  *trace = (struct pi_trace){.watch = kept ? pi_trace_sink.watch : NULL,
                             .thread = thread,
                             .label = thread,
                             .arena = arena};
  if (!kept) {
    pi_trace_use(trace, (char *)(trace + 1), CALIBRATION_BUFFER_SIZE);
  } else if (!pi_trace_sink.start(trace)) {
    pi_trace_free(trace);
    return NULL;
  }
  return trace;
}

void pi_trace_free(struct pi_trace *trace) {
  struct pi_arena arena = trace->arena;
  pi_arena_release(&arena);
}

void pi_trace_abandon(struct pi_trace *trace) {
  trace->ring = NULL;
  trace->watch = NULL;
}

void pi_trace_flush(struct pi_thread *thread, struct pi_trace *trace, bool is_last) {
  if (!trace->ring)
    trace->next = trace->start;
  else
    (is_last ? pi_trace_sink.finish : pi_trace_sink.hand_over)(thread);
}
