#include "runtime/record/trace.h"

enum {
  /* Enough to make the cost of opening the file small, and still in the second-level cache. */
  BUFFER_SIZE = 256 << 10,
  CALIBRATION_BUFFER_SIZE = 16 << 10,
};

struct pi_trace_sink pi_trace_sink;

struct pi_trace *pi_trace_new(bool kept, uint64_t thread) {
  struct pi_arena arena = {0};
  size_t size = kept ? BUFFER_SIZE : CALIBRATION_BUFFER_SIZE;
  struct pi_trace *trace = pi_alloc_touched(&arena, sizeof *trace + size);
  if (!trace)
    return NULL;
  char *start = (char *)(trace + 1);
  *trace = (struct pi_trace){
      .next = start,
      .end = start + size - pi_traced_call_size(),
      .start = start,
      .watch = kept ? pi_trace_sink.watch : NULL,
      .kept = kept,
      .thread = thread,
      .second_thread = thread,
      .arena = arena,
  };
  return trace;
}

void pi_trace_free(struct pi_trace *trace) {
  struct pi_arena arena = trace->arena;
  pi_arena_release(&arena);
}

void pi_trace_flush(struct pi_thread *thread, bool publish) {
  if (thread->trace->kept)
    pi_trace_sink.drain(thread, publish);
  else
    thread->trace->next = thread->trace->start;
}
