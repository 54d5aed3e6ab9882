/* Which events this process counts, and what the user is told about them. */
#ifndef PAPIINSTR_RUNTIME_SOURCES_EVENTS_H
#define PAPIINSTR_RUNTIME_SOURCES_EVENTS_H

#include "common/events/plan.h"
#include "runtime/base/machine.h"

/* Empty until pi_choose_events. */
PI_SHARED struct pi_event_plan pi_plan;

/* Plans PAPIINSTR_EVENTS or the default, once, and warns of what cannot count. PAPI and libpfm may
 * call malloc, but are loaded already. */
const struct pi_event_plan *pi_choose_events(void);

/* For a constructor: loads what PAPIINSTR_EVENTS, else `events`, else the default will need. Events
 * are planned under the runtime's lock, and a thread inside dlopen may be waiting for that lock or
 * for the thread that plans. So this has to be done beforehand, from inside the loader. */
void pi_load_event_libraries(const char *events);

/* Before planning. PAPI and libpfm make system calls of their own, which no filter is asked about.
 */
void pi_keep_libraries_from_filter(void);

/* Whether counters may be read without a system call: by rings, and hardware ones by the CPU. */
bool pi_may_map_rings(void);
bool pi_may_read_pmcs(void);

/* What can make the event stop counting in a thread, with the cure. */
const char *pi_counters_why_lost(const struct pi_event *event);

#endif
