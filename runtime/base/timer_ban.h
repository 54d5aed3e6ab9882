/* With PR_SET_TSC a thread bans reading the timer, for itself and for the threads and children that
 * it starts. Such a thread is not measured, and a guard lifts the ban for the runtime's own work.
 */
#ifndef PAPIINSTR_RUNTIME_BASE_TIMER_BAN_H
#define PAPIINSTR_RUNTIME_BASE_TIMER_BAN_H

#include <stdbool.h>

/* Until the first is called, the others make no system call. */
void pi_timer_bans_begin(void);
bool pi_timer_bans_have_begun(void);

/* For the calling thread. True also if a seccomp filter forbids asking. */
bool pi_timer_is_banned(void);
/* True if there was a ban and it is lifted. */
bool pi_timer_ban_lift(void);
void pi_timer_ban_restore(void);

#endif
