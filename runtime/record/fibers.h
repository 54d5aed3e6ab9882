/* Open calls that leave their thread's tables and join others: across swapcontext, and across fork.
 * A suspended call is charged nothing, and each fiber's call paths start at its own first call. All
 * claim the thread themselves. */
#ifndef PAPIINSTR_RUNTIME_RECORD_FIBERS_H
#define PAPIINSTR_RUNTIME_RECORD_FIBERS_H

#include <stdint.h>

/* `context` is where the program saves the fiber, or 0 if that is not known. Returns a mark. */
uintptr_t pi_suspend_fiber(uintptr_t context);
void pi_resume_fiber(uintptr_t mark);
/* In a forked child: drops the parent's figures. Its open calls go on as `f [forked]`. */
void pi_restart_measuring(void);

#endif
