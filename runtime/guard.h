/* Keeps the runtime's slow work invisible to the program, and its shared state consistent. */
#ifndef PAPIINSTR_RUNTIME_GUARD_H
#define PAPIINSTR_RUNTIME_GUARD_H

#include "runtime/machine.h"

#include <signal.h>

struct pi_guard {
  int error_number, cancel_state;
  struct pi_float_state floats;
  sigset_t mask, pending;
};

/* Between these, signals and cancellation wait, and errno and the floating-point state are saved.
 * They nest, and cost four system calls. */
void pi_guard_begin(struct pi_guard *guard);
void pi_guard_end(struct pi_guard *guard);

/* The one lock, for all that threads share. It begins a guard, so no signal handler can find it
 * held by its own thread, and a thread that holds it may take it again. */
void pi_lock(struct pi_guard *guard);
void pi_unlock(struct pi_guard *guard);

/* In place of pi_unlock: keeps the lock for this thread's next pi_lock. The program's code runs
 * meanwhile and may wait for a thread that needs the lock, so such a thread takes it after a
 * second.
 */
void pi_park_lock(struct pi_guard *guard);
/* In a forked child: frees the lock if another thread of the parent had taken it. */
void pi_lock_after_fork(void);

#endif
