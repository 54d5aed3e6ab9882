#include "runtime/record/claim.h"

#include "runtime/base/lock.h"
#include "runtime/base/message.h"
#include "runtime/base/signal_stack.h"
#include "runtime/record/callpaths.h"
#include "runtime/record/cut.h"
#include "runtime/record/frames.h"
#include "runtime/record/hold.h"
#include "runtime/record/recent_calls.h"
#include "runtime/record/sample.h"
#include "runtime/record/thread_numbers.h"

#include <errno.h>

enum {
  /* The holds that no waiting lifts. */
  CANNOT_CLAIM = PI_OWN_PROCESS | PI_ABANDONED,
};

static void set_hold(struct pi_thread *thread, unsigned reasons) {
  unsigned before = __atomic_load_n(&thread->hold, __ATOMIC_ACQUIRE);
  reasons |= PI_OWN_PROCESS | (before & (PI_IS_BEING_COPIED | PI_ABANDONED));
  __atomic_store_n(&thread->hold, reasons, __ATOMIC_RELAXED);
}

bool pi_start_measuring(struct pi_thread *thread, bool keeps_trace) {
  PI_CHECK(pi_holds_lock());
  if (!thread->root) {
    pi_fix_thread_number(&thread->index);
    if (!pi_make_root(thread))
      return false;
    thread->began = pi_time();
  }
  if (pi_measuring.traces && !thread->trace)
    thread->trace = pi_trace_new(keeps_trace, thread->index);
  if (pi_measuring.traces && !(thread->trace && (thread->traced = pi_open_inlet(thread->trace))))
    return false;
  thread->call_cost = pi_measuring.costs.call;
  thread->random = pi_sample_seed(thread->index);
  bool odd = pi_measuring.reader != PI_READER_ANY && thread->counters.reader != pi_measuring.reader;
  set_hold(thread, odd ? PI_ODD_READER : 0);
  /* The first wait would otherwise bring in the code for it, and the faults be some function's. */
  uint64_t now[PI_MAX_WIDTH];
  pi_try_reading(thread, PI_READER_ANY, PI_OPENING, now);
  pi_settle_waits(thread, now);
  return true;
}

/* Under the lock, the writer is not holding the thread. */
static bool start_own_thread(struct pi_thread *thread) {
  struct pi_guard guard;
  pi_lock(&guard);
  if (!thread->sources_open) {
    pi_counters_open(&thread->counters);
    pi_off_cpu_open(&thread->off_cpu, pi_bucket_scale);
  }
  thread->sources_open = true;
  bool started = pi_start_measuring(thread, true);
  if (!started)
    pi_warn_out_of_memory();
  pi_unlock(&guard);
  return started;
}

/* A state that was set aside cannot close its calls, and the writer will find no source to read. */
static void stop_open_calls(struct pi_thread *thread) {
  uint64_t *readings = thread->last_readings;
  thread->lost_terms |= ~pi_peek(thread, readings, readings + pi_measuring.width);
  __atomic_store_n(&thread->stopped_at, readings, __ATOMIC_RELEASE);
}

void pi_stop_measuring(struct pi_thread *thread) {
  PI_CHECK(pi_holds_lock());
  if (thread->trace) {
    pi_trace_flush(thread, thread->trace, true);
    pi_trace_free(thread->trace);
    thread->trace = thread->traced = NULL;
  }
  if (thread->sources_open) {
    if (thread->top != thread->root)
      stop_open_calls(thread);
    thread->lost_terms = pi_thread_lost_terms(thread);
    thread->sources_open = false;
    pi_counters_close(&thread->counters);
    pi_off_cpu_close(&thread->off_cpu);
  }
  set_hold(thread, PI_NOT_MEASURING_YET);
}

/* No probe is running on this thread, whatever `busy` says, unless the state was abandoned to one
 * before `busy` is read. One may have stopped between changing a frame and its function's count. */
static void forget_interrupted_probe(struct pi_thread *thread) {
  uintptr_t busy = __atomic_load_n(&thread->busy, __ATOMIC_ACQUIRE);
  if (!busy || busy == PI_BUSY_FOR_CERTAIN || pi_is_abandoned(thread))
    return;
  pi_recount_open_calls(thread);
  struct pi_frame *unused = thread->top ? thread->top->deeper : NULL;
  if (unused)
    unused->token.inert = unused->paused_regions = unused->waits[PI_OFF_CPU] =
        unused->waits[PI_PREEMPTED] = 0;
  __atomic_store_n(&thread->stopped_at, NULL, __ATOMIC_RELAXED);
  pi_release(thread);
}

/* Returns the thread's pi_hold bits once the writer has let go, with the thread marked busy. */
static unsigned outwait_writer(struct pi_thread *thread, uintptr_t stack) {
  unsigned hold;
  do {
    pi_release(thread);
    pi_wait_while_held(thread);
    hold = pi_mark_busy(thread, stack);
  } while ((hold & (PI_HELD_BY_WRITER | CANNOT_CLAIM)) == PI_HELD_BY_WRITER);
  return hold;
}

/* The wait is overhead, for every measure. But the writer may be reading the thread already, so its
 * figures change only afterwards. Signals wait too, or a handler's calls would be taken off. */
static unsigned wait_for_writer(struct pi_thread *thread, uintptr_t stack) {
  if (thread->top == thread->root)
    return outwait_writer(thread, stack);
  struct pi_overhead overhead = {.error_number = errno};
  uint64_t *waits = overhead.readings + pi_measuring.width;
  pi_peek(thread, overhead.readings, waits);
  struct pi_guard guard;
  pi_guard_begin(&guard);
  __atomic_store_n(&thread->stopped_at, overhead.readings, __ATOMIC_RELEASE);
  unsigned hold = outwait_writer(thread, stack);
  __atomic_store_n(&thread->stopped_at, NULL, __ATOMIC_RELAXED);
  pi_guard_end(&guard);
  if (hold & CANNOT_CLAIM)
    return hold;
  pi_add_waits(thread->top, waits, true);
  thread->overhead_wait_ns -= waits[PI_OFF_CPU];
  pi_overhead_end(thread, &overhead);
  return hold;
}

/* After a fork, the next write to each page of the thread's tables would be a fault, and be charged
 * to some function. */
static void take_page_faults(struct pi_thread *thread) {
  __atomic_fetch_and(&thread->hold, ~(unsigned)PI_SHARES_TABLES, __ATOMIC_RELAXED);
  struct pi_overhead overhead;
  pi_overhead_begin(thread, &overhead);
  pi_arena_unshare(&thread->arena);
  if (thread->trace)
    pi_arena_unshare(&thread->trace->arena);
  pi_overhead_end(thread, &overhead);
}

/* For a busy thread. A handler runs below the probe that it interrupted. If we are above, it has
 * jumped out. */
static bool is_inside_probe(const struct pi_thread *thread, uintptr_t stack) {
  return stack < thread->busy || pi_on_signal_stack();
}

void pi_abandon_interrupted_probe(uintptr_t stack) {
  struct pi_thread *thread = pi_self;
  if (!thread->busy || thread->busy == PI_BUSY_FOR_CERTAIN || pi_is_guarded() ||
      !is_inside_probe(thread, stack))
    return;
  struct pi_guard guard;
  pi_lock(&guard);
  __atomic_fetch_or(&thread->hold, PI_ABANDONED, __ATOMIC_SEQ_CST);
  pi_thread_set_aside();
  if (pi_measuring.width)
    pi_warn("a signal handler interrupted a probe and saved its context, as preemptive fibers do; "
            "all calls on that thread are counted but not measured");
  pi_unlock(&guard);
}

PI_COLD struct pi_thread *pi_claim_slowly(uintptr_t stack) {
  struct pi_thread *thread = pi_thread_get();
  if (!thread)
    return NULL;
  if (thread->busy) {
    if (is_inside_probe(thread, stack))
      return NULL;
    forget_interrupted_probe(thread);
  }
  unsigned hold = pi_mark_busy(thread, stack);
  if ((hold & (PI_HELD_BY_WRITER | CANNOT_CLAIM)) == PI_HELD_BY_WRITER)
    hold = wait_for_writer(thread, stack);
  if ((hold & (PI_SHARES_TABLES | CANNOT_CLAIM | PI_NOT_MEASURING_YET)) == PI_SHARES_TABLES)
    take_page_faults(thread);
  if (hold & CANNOT_CLAIM || (hold & PI_NOT_MEASURING_YET && !start_own_thread(thread))) {
    pi_release(thread);
    return NULL;
  }
  if (pi_is_being_copied(thread))
    pi_cut_and_save_top(thread);
  return thread;
}

struct pi_thread *pi_claim_to_close(const struct pi_frame *frame) {
  const struct pi_frame *open = pi_self->top;
  while (open && open->depth > frame->depth)
    open = open->caller;
  if (open != frame)
    return NULL;
  forget_interrupted_probe(pi_self);
  return pi_claim(PI_STACK_HERE());
}

void pi_own_work_begin(struct pi_own_work *work) {
  struct pi_thread *thread = pi_self;
  work->claimed = !thread->busy && thread->top != thread->root ? pi_claim(PI_STACK_HERE()) : NULL;
  if (work->claimed) {
    work->overhead = (struct pi_overhead){0};
    pi_overhead_begin(thread, &work->overhead);
    __atomic_store_n(&thread->stopped_at, work->overhead.readings, __ATOMIC_RELEASE);
  }
  pi_lock(&work->guard);
}

void pi_own_work_end(struct pi_own_work *work) {
  struct pi_thread *thread = work->claimed;
  if (thread)
    __atomic_store_n(&thread->stopped_at, NULL, __ATOMIC_RELAXED);
  pi_unlock(&work->guard);
  if (thread) {
    pi_overhead_end(thread, &work->overhead);
    pi_release(thread);
  }
}
