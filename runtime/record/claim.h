/* Who may measure when. A thread claims its own state before it changes it. That fails inside
 * another probe, and waits while the writer holds the thread. */
#ifndef PAPIINSTR_RUNTIME_RECORD_CLAIM_H
#define PAPIINSTR_RUNTIME_RECORD_CLAIM_H

#include "runtime/base/guard.h"
#include "runtime/record/reading.h"

#define PI_STACK_HERE() ((uintptr_t)__builtin_dwarf_cfa())

PI_INLINE void pi_release(struct pi_thread *thread) {
  __atomic_store_n(&thread->busy, 0, __ATOMIC_RELEASE);
}

/* Marks the thread busy, and returns the pi_hold bits that stand in its way. */
PI_INLINE unsigned pi_mark_busy(struct pi_thread *thread, uintptr_t stack) {
  __atomic_store_n(&thread->busy, stack, __ATOMIC_RELAXED);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
#ifdef __SANITIZE_THREAD__
  unsigned hold = __atomic_load_n(&thread->hold, __ATOMIC_ACQUIRE);
#else
  /* The stores that follow depend on a branch on this value, which orders them without a fence. */
  unsigned hold = *(volatile unsigned *)&thread->hold;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
#endif
  return hold ^ pi_fork_page.mark;
}

/* If this gives false, the thread is not busy and the probe must take its slow path. */
PI_INLINE bool pi_try_claim(struct pi_thread *thread, uintptr_t stack) {
  if (PI_UNLIKELY(pi_mark_busy(thread, stack))) {
    pi_release(thread);
    return false;
  }
  return true;
}

struct pi_thread *pi_claim_slowly(uintptr_t stack);

/* The calling thread, claimed and ready to measure; null if it cannot measure now. */
PI_INLINE struct pi_thread *pi_claim(uintptr_t stack) {
  struct pi_thread *thread = pi_self;
  return PI_UNLIKELY(thread->busy || !pi_try_claim(thread, stack)) ? pi_claim_slowly(stack)
                                                                   : thread;
}

/* The calling thread, claimed, if `frame` is open on it. Otherwise null. */
struct pi_thread *pi_claim_to_close(const struct pi_frame *frame);

/* For code that is about to save a context. If that is a signal handler which has interrupted a
 * probe, other fibers may run before the probe goes on, and nothing can share its state with them.
 * So the state is left to it: only its counts hold, and the thread's further calls are only
 * counted. A fiber that read pi_self before it was preempted finds that its claim fails. */
void pi_abandon_interrupted_probe(uintptr_t stack);

/* Both need the lock. The thread's sources are open for the first. False if memory ran out. */
bool pi_start_measuring(struct pi_thread *thread, bool keeps_trace);
void pi_stop_measuring(struct pi_thread *thread);

/* Work that the program did not ask for, outside any probe. It takes the lock, and is overhead if
 * the calling thread has calls open. It nests. */
struct pi_own_work {
  struct pi_thread *claimed;
  struct pi_overhead overhead;
  struct pi_guard guard;
};
void pi_own_work_begin(struct pi_own_work *work);
void pi_own_work_end(struct pi_own_work *work);

#endif
