/* The life of a call, in the steps that all probes are made of.
 *
 *   opening  claim the thread; find the call path by one hash lookup; count the call; push a frame;
 *            read; release the thread; and last of all hold the function back until that is done
 *   closing  claim the thread; read; pop the frame; hand what elapsed to the sinks, which are the
 *            call path's totals, the sample, the trace, and the site's histogram and slowest calls;
 *            release the thread
 *
 * Bookkeeping thus lies outside the two readings. No step here takes a lock, allocates or makes a
 * system call. Anything out of the ordinary goes to one slow path for opening, pi_prepare_call, and
 * one for closing, pi_close_above. */
#ifndef PAPIINSTR_RUNTIME_RECORD_PROBE_H
#define PAPIINSTR_RUNTIME_RECORD_PROBE_H

#include "runtime/record/callpaths.h"
#include "runtime/record/claim.h"
#include "runtime/record/sample.h"
#include "runtime/record/saving.h"
#include "runtime/record/trace.h"

enum {
  /* A function that is open 32 times or more lets its tail calls be jumps. */
  PI_DEEP_RECURSION_BITS = 5
};

/* The token of a call that is not measured. Instrumented code writes to it, so it is per thread. */
PI_SHARED _Thread_local struct pi_token pi_inert_token;

/* Counts a call that cannot be measured. */
struct pi_token *pi_count_unmeasured(const struct pi_site *site);

/* For a site that is off, when there is no hurry. */
struct pi_token *pi_enter_while_off(const struct pi_slot *slot);

/* It needs no claim. */
PI_INLINE void pi_count_switched_off(struct pi_thread *thread, uint64_t calls) {
  __atomic_store_n(&thread->switched_off_calls, thread->switched_off_calls + calls,
                   __ATOMIC_RELAXED);
}

/* Null if pi_prepare_call has work to do first. */
PI_INLINE struct pi_callpath *pi_ready_callpath(struct pi_thread *thread, uint64_t site_hash,
                                                uintptr_t stack) {
  const struct pi_frame *top = thread->top;
  uint64_t top_stack = top->stack, hash = top->callee_hash;
  PI_LOAD_TOGETHER(top_stack, hash);
  if (PI_UNLIKELY(stack > top_stack || !top->deeper))
    return NULL;
  return pi_callpath_with(thread, hash + site_hash);
}

/* Fills in the next frame. */
PI_INLINE struct pi_frame *pi_push(struct pi_thread *thread, struct pi_callpath *callpath,
                                   uint64_t callee_hash, uintptr_t stack) {
  struct pi_frame *frame = thread->top->deeper;
  PI_CHECK(pi_is_claimed(thread) && frame && frame->caller == thread->top);
  uint32_t *open_calls = callpath->open_calls;
  PI_LOAD_TOGETHER(callee_hash, open_calls);
  frame->callpath = callpath;
  frame->stack = stack & ~(uintptr_t)PI_OWNS_FRAME;
  frame->callee_hash = callee_hash;
  frame->token.close_first = ++*open_calls >> PI_DEEP_RECURSION_BITS;
  return frame;
}

/* The frame becomes the top only once it is whole: a signal may end the process at any moment. */
PI_INLINE void pi_publish(struct pi_thread *thread, struct pi_frame *frame) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  thread->top = frame;
}

/* Starts a pushed frame at the readings in `now`. */
PI_INLINE void pi_start(struct pi_thread *thread, struct pi_frame *frame, enum pi_reader reader,
                        uint64_t real_time, const uint64_t *now) {
  PI_EACH_MEASURE(i, reader) {
    frame->start[i] = now[i];
  }
  frame->began = real_time;
  pi_publish(thread, frame);
}

/* Counts a call and opens it, by any reader but PI_READER_PMC. */
PI_INLINE struct pi_frame *pi_open(struct pi_thread *thread, struct pi_callpath *callpath,
                                   uintptr_t stack, enum pi_reader reader, const uint64_t *cost) {
  bool measured = ++callpath->calls >= callpath->next_stop || !pi_samples(PI_ANY_MODE);
  struct pi_frame *frame = pi_push(thread, callpath, callpath->callee_hash, stack);
  if (pi_samples(PI_ANY_MODE))
    frame->weight = measured ? pi_sample_take(thread, callpath) : 0;
  uint64_t now[PI_MAX_WIDTH];
  if (measured)
    pi_start(thread, frame, reader, pi_read(thread, reader, PI_ANY_MODE, PI_OPENING, cost, now),
             now);
  else
    pi_publish(thread, frame);
  return frame;
}

/* The last step of a probe after which something is measured. */
PI_INLINE struct pi_token *pi_hand_over(struct pi_thread *thread, struct pi_frame *frame) {
  pi_release(thread);
  pi_hold_back_later_work();
  return &frame->token;
}

/* Takes the top frame off, and turns `values` from readings into what elapsed since its start. */
PI_INLINE void pi_pop(struct pi_thread *thread, struct pi_frame *frame,
                      struct pi_callpath *callpath, enum pi_reader reader, uint64_t weight,
                      uint64_t *values) {
  PI_CHECK(pi_is_claimed(thread) && frame == thread->top && frame->depth && *callpath->open_calls);
  struct pi_callpath *caller = frame->caller->callpath;
  uint32_t *open_calls = callpath->open_calls;
  PI_EACH_MEASURE(i, reader) {
    values[i] = pi_opaque(values[i] - frame->start[i]);
  }
  thread->top = frame->caller;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  /* A recursive call adds nothing to the inclusive figure, which the outermost one covers. */
  if (PI_UNLIKELY(--*open_calls)) {
    PI_EACH_MEASURE(i, reader) {
      PI_TO_SELF(callpath, i) += weight * values[i];
    }
  } else {
    PI_EACH_MEASURE(i, reader) {
      PI_INCLUSIVE_TOTAL(callpath, i) += weight * values[i];
    }
  }
  PI_EACH_MEASURE(i, reader) {
    PI_TO_SELF(caller, i) -= weight * values[i];
  }
}

/* As pi_pop for any measured frame, with its waits. `values` has room for all measures. Those of a
 * call that stands for others come back without its preemption. */
void pi_pop_with_waits(struct pi_thread *thread, uint64_t *values);

/* Takes off a frame that sampling skipped. */
PI_INLINE void pi_skip(struct pi_thread *thread, struct pi_frame *frame) {
  PI_CHECK(pi_is_claimed(thread) && frame == thread->top && frame->depth && !frame->weight);
  thread->top = frame->caller;
  --*frame->callpath->open_calls;
  thread->skipped++;
}

/* The sinks' slow paths. */
void pi_make_trace_room(struct pi_thread *thread, const struct pi_frame *frame);
/* For a frame that was just popped, and has what elapsed in place of its start. */
void pi_add_rare_call_and_release(struct pi_thread *thread, const struct pi_frame *frame);

/* Just before pi_close_after_reading, which leaves a special frame to pi_close_top; that adds its
 * items. The sum means nothing unless the site has PI_HAS_ITEMS. */
PI_INLINE void pi_add_items(struct pi_frame *frame) {
  if (!frame->token.inert)
    pi_thread_site_of(frame->callpath)->items += frame->token.items;
}

/* The sinks that not every run has. `elapsed` has all measures. */
PI_INLINE void pi_add_to_sample_and_trace(struct pi_thread *thread, const struct pi_frame *frame,
                                          enum pi_reader reader, enum pi_mode mode, uint64_t ended,
                                          const uint64_t *elapsed) {
  if (pi_samples(mode))
    pi_sample_add(frame, elapsed);
  if (pi_traces(mode) &&
      PI_UNLIKELY(pi_trace_add(thread->traced, frame, pi_width(reader) + PI_WAITS, ended, elapsed)))
    pi_make_trace_room(thread, frame);
}

/* Closes the top frame, which is measured and not special, at the readings in `values`, and
 * releases the thread. `values` has room for all measures. */
PI_INLINE void pi_close(struct pi_thread *thread, struct pi_frame *frame, enum pi_reader reader,
                        enum pi_mode mode, uint64_t ended, uint64_t *values) {
  struct pi_callpath *callpath = frame->callpath;
  struct pi_durations *durations = callpath->durations;
  uint64_t weight = pi_samples(mode) ? frame->weight : 1;
  pi_pop(thread, frame, callpath, reader, weight, values);
  if (pi_samples(mode) || pi_traces(mode)) {
    values[pi_width(reader) + PI_OFF_CPU] = values[pi_width(reader) + PI_PREEMPTED] = 0;
    pi_add_to_sample_and_trace(thread, frame, reader, mode, ended, values);
  }
  uint64_t duration = pi_duration(values[0]);
  if (PI_UNLIKELY(!pi_is_ordinary(durations, duration))) {
    PI_EACH_MEASURE(i, reader) {
      frame->start[i] = values[i];
    }
    pi_add_rare_call_and_release(thread, frame);
    return;
  }
  pi_durations_count(durations, duration, weight);
  pi_release(thread);
}

/* Closes the top frame, whatever it is, at the readings in `now`. */
void pi_close_top(struct pi_thread *thread, uint64_t ended, const uint64_t *now);

/* For a probe that has read by pi_read, which can make the frame special. It releases too. */
PI_INLINE void pi_close_after_reading(struct pi_thread *thread, struct pi_frame *frame,
                                      enum pi_reader reader, enum pi_mode mode, uint64_t ended,
                                      uint64_t *values) {
  if (!PI_UNLIKELY(frame->token.inert)) {
    pi_close(thread, frame, reader, mode, ended, values);
    return;
  }
  pi_close_top(thread, ended, values);
  pi_release(thread);
}

#endif
