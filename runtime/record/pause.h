/* While the process is paused no call is opened, and calls that are open go on to their ends.
 * Inline counters cannot be stopped, so what they gain in a pause is taken off again. All need the
 * lock. */
#ifndef PAPIINSTR_RUNTIME_RECORD_PAUSE_H
#define PAPIINSTR_RUNTIME_RECORD_PAUSE_H

#include <stdint.h>

/* Pauses do not nest: a second call of either does nothing. */
void pi_pause(void);
void pi_resume(void);
/* So far, in the unit of pi_time(). */
uint64_t pi_paused_time(void);
/* In a forked child, which stays paused if its parent was. */
void pi_pauses_restart(void);

#endif
