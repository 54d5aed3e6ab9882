/* Whether this process may count, and if not, the cause and the cure. */
#ifndef PAPIINSTR_COMMON_EVENTS_ACCESS_H
#define PAPIINSTR_COMMON_EVENTS_ACCESS_H

#include "common/events/plan.h"

#define PI_SEE_EVENTS "; `papiinstr events` lists what counts"
#define PI_OFFER_SIMULATION                                                                        \
  ". Misses can be simulated: compile with -fplugin-arg-papiinstr-simulate"
#define PI_WHY_OFF_THE_PMU                                                                         \
  "another profiler took the counters, or it ran on a kind of core that lacks the event"

/* 0 if this process may count on a hardware PMU, else an errno. */
int pi_pmu_error(void);

/* Whether an errno of perf_event_open means that no event at all will open. */
bool pi_perf_is_refused(int error);

/* For an errno from opening or trying a term, which may be null. */
void pi_explain_perf_error(int error, const struct pi_term *term, char reason[PI_REASON_SIZE]);

/* Null, or the command that lets probes read hardware counters without a system call. */
const char *pi_user_access_cure(void);

#endif
