#include "runtime/record/probe.h"

#include "runtime/record/gate.h"
#include "runtime/record/graph_call.h"

#include <string.h>

_Thread_local struct pi_token pi_inert_token = PI_INERT_TOKEN;

struct pi_token *pi_count_unmeasured(const struct pi_site *site) {
  __atomic_fetch_add(&((struct pi_site *)site)->unmeasured_calls, 1, __ATOMIC_RELAXED);
  return &pi_inert_token;
}

PI_COLD void pi_make_trace_room(struct pi_thread *thread) {
  struct pi_overhead overhead;
  pi_overhead_begin(thread, &overhead);
  struct pi_guard guard; /* a handler that forks may abandon the trace */
  pi_guard_begin(&guard);
  pi_trace_flush(thread, thread->trace, false);
  pi_guard_end(&guard);
  pi_overhead_end(thread, &overhead);
}

static PI_COLD void add_rare_duration(struct pi_thread *thread, struct pi_durations *durations,
                                      uint64_t duration, uint64_t weight) {
  bool allocates = !pi_durations_have_bucket(durations, pi_bucket_of(pi_bucket_scale, duration));
  struct pi_overhead overhead;
  if (allocates)
    pi_overhead_begin(thread, &overhead);
  pi_durations_add(durations, &thread->arena, duration, weight);
  if (allocates)
    pi_overhead_end(thread, &overhead);
}

PI_COLD void pi_add_rare_duration_and_release(struct pi_thread *thread,
                                              struct pi_durations *durations, uint64_t duration,
                                              uint64_t weight) {
  add_rare_duration(thread, durations, duration, weight);
  pi_release(thread);
}

/* For a call that has been popped. A graph's stand-in collects only what probes read. */
static void account(struct pi_callpath *callpath, const struct pi_frame *caller, unsigned measure,
                    uint64_t amount) {
  *(*callpath->open_calls ? &PI_TO_SELF(callpath, measure)
                          : &PI_INCLUSIVE_TOTAL(callpath, measure)) += amount;
  PI_TO_SELF(measure < pi_measuring.width ? caller->callpath : pi_frame_callpath(caller),
             measure) -= amount;
}

void pi_pop_with_waits(struct pi_thread *thread, uint64_t *values) {
  struct pi_frame *frame = thread->top;
  struct pi_callpath *callpath = pi_frame_callpath(frame);
  uint64_t preemption[PI_MAX_MEASURES];
  memcpy(values + pi_measuring.width, frame->waits, sizeof frame->waits);
  const struct pi_frame *measured_caller = pi_sample_split(frame, values, preemption);
  pi_pop(thread, frame, callpath, PI_READER_ANY, frame->weight, values);
  pi_add_waits(frame->caller, frame->waits, false);
  memset(frame->waits, 0, sizeof frame->waits);
  for (unsigned i = 0; i < pi_measure_count(); i++) {
    if (i >= pi_measuring.width)
      account(callpath, frame->caller, i, frame->weight * values[i]);
    account(callpath, measured_caller, i, preemption[i]);
    if (frame->weight == 1)
      values[i] += preemption[i];
  }
}

void pi_close_top(struct pi_thread *thread, uint64_t ended, const uint64_t *now) {
  struct pi_frame *frame = thread->top;
  if (pi_times_pieces(frame))
    pi_detach_graph(thread, frame, PI_NO_PATH, PI_READER_ANY, now);
  if (!frame->weight) {
    frame->token.inert = 0;
    pi_skip(thread, frame);
    return;
  }
  uint64_t values[PI_MAX_MEASURES];
  memcpy(values, now, pi_measuring.width * sizeof *now);
  pi_pop_with_waits(thread, values);
  frame->token.inert = 0;
  for (unsigned i = 0; i < pi_measure_count(); i++) {
    values[i] += pi_carried(frame)[i];
    pi_carried(frame)[i] = 0;
  }
  pi_add_to_sample_and_trace(thread, frame, PI_ANY_MODE, ended, values);
  uint64_t duration = pi_duration(values[0]);
  add_rare_duration(thread, frame->callpath->durations, duration, frame->weight);
  pi_gate_saw(frame->callpath, duration, frame->weight * values[pi_wait_measure(PI_PREEMPTED)]);
}
