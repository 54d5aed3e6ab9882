/* Native events and raw codes, as libpfm encodes them. */
#ifndef PAPIINSTR_COMMON_EVENTS_NATIVE_H
#define PAPIINSTR_COMMON_EVENTS_NATIVE_H

#include "common/events/plan.h"

enum {
  /* Beside libpfm's statuses, which are 0 and below: it counts a socket or a CPU, not a thread. */
  PI_NATIVE_IS_SHARED = 1
};

/* Returns libpfm's status. */
int pi_native_term(const char *name, struct pi_term *term);

/* Whether libpfm has this CPU's own list of events. */
bool pi_native_events_known(void);

#endif
