/* The one lock, for all that threads share. It is never held while the program's code runs, so its
 * holder waits for nothing but the kernel and for probes under way. That goes for fork handlers
 * too: a child gets a free lock, and must mend what another thread of its parent left unfinished.
 */
#ifndef PAPIINSTR_RUNTIME_BASE_LOCK_H
#define PAPIINSTR_RUNTIME_BASE_LOCK_H

#include "runtime/base/guard.h"

#include <stdbool.h>

/* It begins a guard, so no signal handler can find it held by its own thread. A thread that holds
 * it may take it again. */
void pi_lock(struct pi_guard *guard);
void pi_unlock(struct pi_guard *guard);
bool pi_holds_lock(void);

/* For the writer of results, which holds the lock: lets others have it, however often it has taken
 * it. It may still lock and unlock. Taking back is false, and does nothing, if it is not lent. */
void pi_lock_lend(void);
bool pi_lock_take_back(void);
/* With the lock: if it is only borrowed, gives it up until the lender is done with it. */
void pi_lock_await_lender(void);

/* From now on `flag`, which may be null, is set while the calling thread waits for the lock. */
void pi_show_lock_waits(bool *flag);

#endif
