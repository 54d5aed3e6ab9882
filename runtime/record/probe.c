#include "runtime/record/probe.h"

#include "runtime/record/gate.h"
#include "runtime/record/graph_call.h"
#include "runtime/record/recent_calls.h"
#include "runtime/record/slowest.h"

#include <string.h>

_Thread_local struct pi_token pi_inert_token = PI_INERT_TOKEN;

struct pi_token *pi_count_unmeasured(const struct pi_site *site) {
  pi_add_unmeasured_call(site);
  return &pi_inert_token;
}

PI_COLD struct pi_token *pi_enter_while_off(const struct pi_slot *slot) {
  struct pi_thread *thread = slot->why_off == PI_FILTERED ? pi_thread_get() : NULL;
  if (thread)
    pi_count_switched_off(thread, 1);
  return &pi_inert_token;
}

/* After a step that may have waited for the lock. A cut that was made meanwhile saved only the open
 * calls, and this one is popped already. */
static void save_site_of(struct pi_thread *thread, const struct pi_frame *frame) {
  pi_save_before_change(thread, PI_SITE_ENTRY, pi_thread_site_of(frame->callpath));
}

PI_COLD void pi_make_trace_room(struct pi_thread *thread, const struct pi_frame *frame) {
  struct pi_overhead overhead;
  pi_overhead_begin(thread, &overhead);
  struct pi_guard guard; /* a handler that forks may abandon the trace */
  pi_guard_begin(&guard);
  pi_empty_inlet(thread, thread->trace);
  pi_guard_end(&guard);
  save_site_of(thread, frame);
  pi_overhead_end(thread, &overhead);
}

/* Adds any call to its site's durations and slowest calls, and finds what is ordinary from now on.
 */
static void add_call(struct pi_thread *thread, const struct pi_frame *frame,
                     const uint64_t *elapsed) {
  struct pi_thread_site *here = pi_thread_site_of(frame->callpath);
  struct pi_durations *durations = &here->durations;
  uint64_t duration = pi_duration(elapsed[0]);
  if (thread->calibrates) { /* it is to show what an ordinary call costs */
    pi_add_any_duration(thread, durations, duration, frame->weight);
    return;
  }
  uint64_t floor = pi_slowest_floor(here);
  if (duration >= floor || elapsed[pi_wait_measure(PI_PREEMPTED)] ||
      duration > pi_measuring.trace_above) {
    struct pi_overhead overhead;
    pi_overhead_begin(thread, &overhead);
    pi_durations_add(durations, &thread->arena, duration, frame->weight);
    pi_keep_slow_call(here, &thread->arena, frame, elapsed);
    if (duration > pi_measuring.trace_above)
      pi_keep_calls_since(thread->trace, frame->began, pi_callpath_site(frame->callpath));
    save_site_of(thread, frame);
    floor = pi_slowest_floor(here);
    pi_overhead_end(thread, &overhead);
  } else {
    pi_add_any_duration(thread, durations, duration, frame->weight);
  }
  if (floor > pi_measuring.trace_above)
    floor = pi_measuring.trace_above;
  if (floor <= durations->longest)
    durations->span = floor > durations->shortest ? floor - durations->shortest : 0;
}

PI_COLD void pi_add_rare_call_and_release(struct pi_thread *thread, const struct pi_frame *frame) {
  uint64_t elapsed[PI_MAX_MEASURES];
  memcpy(elapsed, frame->start, pi_measuring.width * sizeof *elapsed);
  memset(elapsed + pi_measuring.width, 0, sizeof frame->waits);
  add_call(thread, frame, elapsed);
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
    pi_detach_graph(thread, frame, PI_ANY_PIECES, PI_NO_PATH, PI_READER_ANY, now);
  pi_thread_site_of(frame->callpath)->items += frame->token.items;
  frame->paused_regions = 0;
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
  pi_add_to_sample_and_trace(thread, frame, PI_READER_ANY, PI_ANY_MODE, ended, values);
  add_call(thread, frame, values);
  pi_gate_saw(frame->callpath, pi_duration(values[0]),
              frame->weight * values[pi_wait_measure(PI_PREEMPTED)]);
}
