/* Whether terms really count: they are opened and read. Resolving a name proves nothing. */
#ifndef PAPIINSTR_COMMON_EVENTS_TRIAL_H
#define PAPIINSTR_COMMON_EVENTS_TRIAL_H

#include "common/events/plan.h"

/* Tries `terms` together, and wants one of those in `moving` above zero. Returns 0, an errno, or
 * PAPI's error, which is negative. */
int pi_try_terms(const struct pi_event_plan *plan, uint32_t terms, uint32_t moving);

#endif
