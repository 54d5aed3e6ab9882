/* The steps that all probes are made of. Each is inlined with `shape` and the mode as constants, so
 * a probe contains only what its run needs. None takes a lock, allocates or makes a system call. */
#ifndef PAPIINSTR_RUNTIME_PROBES_PROBE_H
#define PAPIINSTR_RUNTIME_PROBES_PROBE_H

#include "runtime/measuring.h"
#include "runtime/options.h"
#include "runtime/probes/frames.h"
#include "runtime/probes/sample.h"
#include "runtime/trace/trace.h"

enum pi_mode {
  PI_PLAIN,
  PI_SAMPLED,
  PI_TRACED,
  PI_ANY_MODE, /* decided as it runs */
};

enum {
  /* A function that is open 32 times or more lets its tail calls be jumps. */
  PI_DEEP_RECURSION_BITS = 5
};

/* The token of a call that is not measured. Instrumented code writes to it, so it is per thread. */
PI_SHARED _Thread_local struct pi_token pi_inert_token;

PI_INLINE bool pi_samples(enum pi_mode mode) {
  return mode == PI_SAMPLED || (mode == PI_ANY_MODE && pi_options.sample);
}

PI_INLINE bool pi_traces(enum pi_mode mode) {
  return mode == PI_TRACED || (mode == PI_ANY_MODE && pi_measuring.traces);
}

PI_INLINE unsigned pi_width(enum pi_shape shape) {
  unsigned width = shape == PI_SHAPE_NONE ? 1 : shape == PI_SHAPE_ANY ? pi_measuring.width : 2;
  if (width < 1 || width > PI_MAX_WIDTH)
    __builtin_unreachable();
  return width;
}

PI_INLINE uint64_t *pi_carried(const struct pi_frame *frame) {
  return (uint64_t *)frame->start + pi_measuring.width;
}

PI_INLINE void pi_release(struct pi_thread *thread) {
  __atomic_store_n(&thread->busy, 0, __ATOMIC_RELEASE);
}

/* Marks the thread busy, and returns the pi_hold bits that stand in its way. */
PI_INLINE unsigned pi_mark_busy(struct pi_thread *thread, uintptr_t stack) {
  __atomic_store_n(&thread->busy, stack, __ATOMIC_RELAXED);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
#ifdef __SANITIZE_THREAD__
  return __atomic_load_n(&thread->hold, __ATOMIC_ACQUIRE);
#else
  /* The stores that follow depend on a branch on this value, which orders them without a fence. */
  unsigned hold = *(volatile unsigned *)&thread->hold;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  return hold;
#endif
}

/* If this gives false, the thread is not busy and the probe must take its slow path. */
PI_INLINE bool pi_try_claim(struct pi_thread *thread, uintptr_t stack) {
  if (PI_UNLIKELY(pi_mark_busy(thread, stack))) {
    pi_release(thread);
    return false;
  }
  return true;
}

/* The calling thread, busy and ready to measure; null if it cannot measure now. */
PI_INLINE struct pi_thread *pi_claim(uintptr_t stack) {
  struct pi_thread *thread = pi_self;
  return PI_UNLIKELY(thread->busy || !pi_try_claim(thread, stack)) ? pi_claim_slowly(stack)
                                                                   : thread;
}

/* For each measure. With a constant shape this leaves no loop, and the values stay in registers. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `i` is declared here */
#define PI_EACH_MEASURE(i, shape)                                                                  \
  _Pragma("GCC unroll 2") for (unsigned i = 0, width_ = pi_width(shape); i < width_; i++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Loads come before stores here and below, so that arm64 can do them in pairs. */
PI_INLINE void pi_charge(struct pi_thread *thread, enum pi_shape shape, const uint64_t *cost) {
  if (shape == PI_SHAPE_ONE_RING) { /* probes cause no faults or switches */
    thread->bias[0] += cost[0];
  } else if (shape == PI_SHAPE_ONE_PMC) {
    uint64_t time = cost[0], count = cost[1];
    __asm__("" : "+r"(time), "+r"(count));
    time += thread->bias[0];
    count += thread->bias[1];
    thread->bias[0] = time;
    thread->bias[1] = count;
  } else {
    PI_EACH_MEASURE(i, shape) {
      thread->bias[i] += cost[i];
    }
  }
}

/* The clock is read nearest to the measured code: last when a call opens, first when it closes.
 * Only PI_SHAPE_ONE_PMC can fail, where it would need a call; PI_SHAPE_ANY then does the job. */
PI_INLINE bool pi_read_raw(struct pi_thread *thread, enum pi_shape shape, bool opening,
                           uint64_t *now) {
  const struct pi_mapped_term *only = thread->counters.mapped;
  bool ordered = shape == PI_SHAPE_ANY && PI_UNLIKELY(pi_options.ordered);
  if (ordered)
    pi_wait_for_earlier_work();
  if (!opening)
    now[0] = pi_time();
  if (shape == PI_SHAPE_ONE_PMC &&
      PI_UNLIKELY(!pi_try_mapped_pmc(only->page, PI_USUAL_PMC_SHIFT, now + 1)))
    return false;
  if (shape != PI_SHAPE_ONE_PMC && pi_width(shape) > 1)
    pi_counters_read(&thread->counters, shape, now + 1);
  if (opening)
    now[0] = pi_time();
  if (ordered && opening)
    pi_wait_for_earlier_work();
  return true;
}

/* Makes raw readings what they would be had the runtime cost nothing, `cost` included. Returns the
 * real time. */
PI_INLINE uint64_t pi_discount(struct pi_thread *thread, enum pi_shape shape, enum pi_mode mode,
                               const uint64_t *cost, uint64_t *now) {
  uint64_t real_time = now[0];
  if (pi_samples(mode)) {
    PI_EACH_MEASURE(i, shape) {
      thread->bias[i] += thread->skipped * pi_measuring.costs.skipped[i];
    }
    thread->skipped = 0;
  }
  pi_charge(thread, shape, cost);
  PI_EACH_MEASURE(i, shape) {
    now[i] -= thread->bias[i];
  }
  return real_time;
}

/* Both of the above, for a shape that cannot fail. */
PI_INLINE uint64_t pi_read(struct pi_thread *thread, enum pi_shape shape, enum pi_mode mode,
                           bool opening, const uint64_t *cost, uint64_t *now) {
  pi_read_raw(thread, shape, opening, now);
  return pi_discount(thread, shape, mode, cost, now);
}

PI_INLINE struct pi_arc *pi_arc_with(struct pi_thread *thread, uint64_t hash) {
  return pi_table_search(&thread->arcs, hash, NULL, 0);
}

PI_INLINE struct pi_arc *pi_find_arc(struct pi_thread *thread, uint64_t site_hash) {
  return pi_arc_with(thread, thread->top->context_hash + site_hash);
}

/* Null if pi_prepare_call has work to do first. */
PI_INLINE struct pi_arc *pi_ready_arc(struct pi_thread *thread, uint64_t site_hash,
                                      uintptr_t stack) {
  if (PI_UNLIKELY(stack > thread->top->stack || !thread->top->deeper))
    return NULL;
  return pi_find_arc(thread, site_hash);
}

/* Fills in the next frame, for a call that is already counted. */
PI_INLINE struct pi_frame *pi_push(struct pi_thread *thread, struct pi_arc *arc,
                                   uint64_t context_hash, uintptr_t stack) {
  struct pi_frame *frame = thread->top->deeper;
  frame->arc = arc;
  frame->stack = stack & ~(uintptr_t)PI_OWNS_FRAME;
  frame->context_hash = context_hash;
  frame->token.close_first = ++*arc->open_calls >> PI_DEEP_RECURSION_BITS;
  return frame;
}

/* The frame becomes the top only once it is whole: a signal may end the process at any moment. */
PI_INLINE void pi_publish(struct pi_thread *thread, struct pi_frame *frame) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  thread->top = frame;
}

/* False as pi_read_raw is. */
PI_INLINE bool pi_start(struct pi_thread *thread, struct pi_frame *frame, enum pi_shape shape,
                        enum pi_mode mode, const uint64_t *cost) {
  uint64_t now[PI_MAX_WIDTH];
  if (!pi_read_raw(thread, shape, true, now))
    return false;
  uint64_t began = pi_discount(thread, shape, mode, cost, now);
  PI_EACH_MEASURE(i, shape) {
    frame->start[i] = now[i];
  }
  if (pi_traces(mode))
    frame->began = began;
  return true;
}

/* Counts a call. False if sampling leaves it unmeasured. */
PI_INLINE bool pi_count(struct pi_arc *arc, enum pi_mode mode) {
  return ++arc->calls >= arc->next_sample || !pi_samples(mode);
}

/* False as pi_read_raw is; pi_start and pi_publish are then still to do. */
PI_INLINE bool pi_open(struct pi_thread *thread, struct pi_arc *arc, uintptr_t stack,
                       enum pi_shape shape, enum pi_mode mode, const uint64_t *cost) {
  bool measured = pi_count(arc, mode);
  struct pi_frame *frame = pi_push(thread, arc, arc->context_hash, stack);
  if (pi_samples(mode))
    frame->weight = measured ? pi_sample_take(thread, arc) : 0;
  if (measured && !pi_start(thread, frame, shape, mode, cost))
    return false;
  pi_publish(thread, frame);
  return true;
}

/* Takes the top frame off, and turns `values` from readings into what elapsed since its start.
 * That goes to `arc`, and comes off the caller's self figures. */
PI_INLINE void pi_pop(struct pi_thread *thread, struct pi_frame *frame, struct pi_arc *arc,
                      enum pi_shape shape, uint64_t weight, uint64_t *values) {
  struct pi_arc *caller = frame->caller->arc;
  uint32_t *open_calls = arc->open_calls;
  PI_EACH_MEASURE(i, shape) {
    values[i] = pi_opaque(values[i] - frame->start[i]);
  }
  thread->top = frame->caller;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  if (PI_UNLIKELY(--*open_calls)) {
    PI_EACH_MEASURE(i, shape) {
      arc->figures[i].to_self += weight * values[i];
    }
  } else {
    PI_EACH_MEASURE(i, shape) {
      arc->figures[i].inclusive += weight * values[i];
    }
  }
  PI_EACH_MEASURE(i, shape) {
    caller->figures[i].to_self -= weight * values[i];
  }
}

/* Takes off a frame that sampling left unmeasured. */
PI_INLINE void pi_skip(struct pi_thread *thread, struct pi_frame *frame) {
  thread->top = frame->caller;
  --*frame->arc->open_calls;
  thread->skipped++;
}

/* Records what a whole call took, for the sample and the trace. */
PI_INLINE void pi_record(struct pi_thread *thread, struct pi_frame *frame, struct pi_arc *arc,
                         enum pi_shape shape, enum pi_mode mode, uint64_t ended,
                         const uint64_t *elapsed) {
  if (pi_samples(mode))
    pi_sample_add(arc->sample, frame->weight, elapsed);
  if (pi_traces(mode) &&
      PI_UNLIKELY(pi_trace_add(thread->trace, frame, pi_width(shape), ended, elapsed)))
    pi_make_trace_room(thread);
}

/* Counts the duration if that needs no slow work. */
PI_INLINE bool pi_try_duration(struct pi_activity *activity, uint64_t elapsed, uint64_t weight) {
  struct pi_durations durations = activity->durations;
  uint64_t duration = pi_duration(elapsed);
  if (PI_UNLIKELY(!pi_durations_cover(&durations, duration)))
    return false;
  pi_durations_count(&durations, duration, weight);
  return true;
}

/* Closes the top frame, which is measured and has no walk left, at the readings in `values`. */
PI_INLINE void pi_finish(struct pi_thread *thread, struct pi_frame *frame, enum pi_shape shape,
                         uint64_t ended, uint64_t *values) {
  struct pi_arc *arc = frame->arc;
  pi_pop(thread, frame, arc, shape, frame->weight, values);
  for (unsigned i = 0; i < pi_width(shape); i++) {
    values[i] += pi_carried(frame)[i];
    pi_carried(frame)[i] = 0;
  }
  frame->token.inert = 0;
  pi_record(thread, frame, arc, shape, PI_ANY_MODE, ended, values);
  if (!pi_try_duration(arc->activity, values[0], frame->weight))
    pi_add_rare_duration(thread, arc, values[0], frame->weight);
}

#endif
