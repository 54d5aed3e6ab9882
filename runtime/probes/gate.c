/* Who may measure when: first use, re-entry, the writer's hold, and pauses. */
#include "runtime/guard.h"
#include "runtime/message.h"
#include "runtime/probes/probe.h"
#include "runtime/process/signals.h"

#include <errno.h>
#include <sched.h>

void pi_pause(struct pi_thread *thread, struct pi_pause *pause) {
  pi_read_raw(thread, PI_SHAPE_ANY, false, pause->readings);
  pause->error_number = errno;
}

void pi_resume(struct pi_thread *thread, const struct pi_pause *pause) {
  errno = pause->error_number;
  uint64_t now[PI_MAX_WIDTH];
  pi_read_raw(thread, PI_SHAPE_ANY, true, now);
  for (unsigned i = 0; i < pi_measuring.width; i++)
    thread->bias[i] += now[i] - pause->readings[i] + pi_measuring.costs.pause[i];
}

void pi_interlude_begin(struct pi_interlude *interlude) {
  struct pi_thread *thread = pi_self;
  interlude->paused =
      !thread->busy && thread->top != thread->root ? pi_claim(PI_STACK_HERE()) : NULL;
  if (interlude->paused)
    pi_pause(thread, &interlude->pause);
  pi_lock(&interlude->guard);
  if (interlude->paused)
    thread->paused = &interlude->pause;
}

void pi_interlude_end(struct pi_interlude *interlude) {
  struct pi_thread *thread = interlude->paused;
  if (thread)
    thread->paused = NULL;
  pi_unlock(&interlude->guard);
  if (thread) {
    pi_resume(thread, &interlude->pause);
    pi_release(thread);
  }
}

static bool start_measuring(struct pi_thread *thread, bool keeps_trace) {
  if (!thread->root && !pi_make_root(thread))
    return false;
  if (pi_measuring.traces && !(thread->trace = pi_trace_new(keeps_trace, thread->index)))
    return false;
  thread->call_cost = pi_measuring.costs.call;
  thread->random = pi_sample_seed(thread->index);
  bool odd = pi_measuring.shape != PI_SHAPE_ANY && thread->counters.shape != pi_measuring.shape;
  __atomic_store_n(&thread->hold, odd ? PI_ODD_SHAPE : 0, __ATOMIC_RELAXED);
  return true;
}

bool pi_start_scratch_measuring(struct pi_thread *thread) {
  return start_measuring(thread, false);
}

/* Under the lock, the writer is not holding the thread. */
static bool start_real_measuring(struct pi_thread *thread) {
  struct pi_guard guard;
  pi_lock(&guard);
  if (!thread->counters_open)
    pi_counters_open(&thread->counters);
  thread->counters_open = true;
  bool started = start_measuring(thread, true);
  if (!started)
    pi_warn_out_of_memory();
  pi_unlock(&guard);
  return started;
}

void pi_stop_measuring(struct pi_thread *thread) {
  if (thread->trace) {
    pi_trace_flush(thread, true);
    pi_trace_free(thread->trace);
    thread->trace = NULL;
  }
  if (thread->counters_open) {
    thread->lost_terms = pi_thread_lost_terms(thread);
    pi_counters_close(&thread->counters);
    thread->counters_open = false;
  }
  thread->hold = PI_NOT_MEASURING_YET;
}

/* The probe may have stopped between changing a frame and changing its function's count. */
void pi_forget_interrupted_probe(void) {
  struct pi_thread *thread = pi_self;
  if (!thread->busy || thread->busy == PI_BUSY_FOR_CERTAIN)
    return;
  PI_FOR_EACH(struct pi_activity, activity, &thread->activities) {
    if (activity->open_calls)
      *activity->open_calls = 0;
  }
  for (struct pi_frame *frame = thread->top; frame && frame->depth; frame = frame->caller)
    ++*frame->arc->open_calls;
  if (thread->top && thread->top->deeper)
    thread->top->deeper->token.inert = 0;
  pi_release(thread);
}

/* Returns the time that it took. */
static uint64_t wait_for_writer(struct pi_thread *thread) {
  uint64_t start = pi_time();
  pi_release(thread);
  while (__atomic_load_n(&thread->hold, __ATOMIC_ACQUIRE) & PI_HELD_BY_WRITER)
    sched_yield();
  return pi_time() - start;
}

PI_COLD struct pi_thread *pi_claim_slowly(uintptr_t stack) {
  struct pi_thread *thread = pi_thread_get();
  if (!thread)
    return NULL;
  if (thread->busy) {
    /* A handler runs below the probe that it interrupted. If we are above, it has jumped out. */
    if (stack < thread->busy || pi_on_signal_stack())
      return NULL;
    pi_forget_interrupted_probe();
  }
  uint64_t waited = 0;
  for (;;) {
    unsigned hold = pi_mark_busy(thread, stack);
    if (hold & PI_HELD_BY_WRITER) {
      waited += wait_for_writer(thread);
    } else if (!(hold & PI_NOT_MEASURING_YET) || start_real_measuring(thread)) {
      thread->bias[0] += waited;
      return thread;
    } else {
      pi_release(thread);
      return NULL;
    }
  }
}

struct pi_thread *pi_claim_to_close(const struct pi_frame *frame) {
  if (!pi_is_open(pi_self, frame))
    return NULL;
  pi_forget_interrupted_probe();
  return pi_claim(PI_STACK_HERE());
}
