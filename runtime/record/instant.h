/* A call that is known to cost nothing, such as the wait for a lock that was free. It is counted
 * wherever a measured call is, and no clock or counter is read for it. */
#ifndef PAPIINSTR_RUNTIME_RECORD_INSTANT_H
#define PAPIINSTR_RUNTIME_RECORD_INSTANT_H

#include "common/abi.h"

/* The slot's site has no gate. */
void pi_count_instant_call(struct pi_slot *slot);

#endif
