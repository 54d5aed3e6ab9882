/* Keeping a thread's figures still while the writer of results copies them. A held thread finishes
 * the probe that it is in, and waits at its next. Holding and releasing need the lock. */
#ifndef PAPIINSTR_RUNTIME_RECORD_HOLD_H
#define PAPIINSTR_RUNTIME_RECORD_HOLD_H

#include "runtime/record/thread.h"

/* At start, and in a forked child. */
void pi_holds_start(void);

/* Asks all threads at once. Those that wait then leave their cores to the rest, which is much
 * quicker than waiting for each in turn to be scheduled. */
void pi_hold_threads(void);
void pi_release_threads(void);

/* Asks the thread, unless that is done, and waits for its probe. Returns 0, or the value of `busy`
 * if it stays inside: it was stopped there, or a signal handler jumped out. */
uintptr_t pi_hold_thread(struct pi_thread *thread);
/* With the result of pi_hold_thread: whether it has gone on since, and a copy must be made anew. */
bool pi_thread_moved(const struct pi_thread *thread, uintptr_t stuck_at);
void pi_release_thread(struct pi_thread *thread);

/* These two hold nothing. The first waits a moment while the thread is inside a probe, or until
 * `flag` is set. The second is for a saving that the thread can no longer borrow, and is true once
 * it does not have it. */
void pi_outwait_probe(const struct pi_thread *thread, const bool *flag);
bool pi_outwait_saving(const struct pi_thread *thread, const struct pi_saving *saving);

/* For the thread itself, unclaimed. It keeps errno. */
void pi_wait_while_held(struct pi_thread *thread);

#endif
