/* An OpenMP region or task stands under the call path that started it, its starter, on whichever
 * thread it runs. That thread makes the same call path in its own tree, with no calls, and lends
 * its callee_hash to the top frame, so the probes find their way there with no code of their own.
 * What the work costs still comes off the self figure of the call that is really open, such as a
 * wait. */
#ifndef PAPIINSTR_RUNTIME_RECORD_STARTERS_H
#define PAPIINSTR_RUNTIME_RECORD_STARTERS_H

#include "common/abi.h"

/* The three notices of common/abi.h. */
uintptr_t pi_find_starter(void);
void pi_borrow_starter(struct pi_borrowing *borrowing);
void pi_return_starter(const struct pi_borrowing *borrowing);

#endif
