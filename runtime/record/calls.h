/* The probes around functions. */
#ifndef PAPIINSTR_RUNTIME_RECORD_CALLS_H
#define PAPIINSTR_RUNTIME_RECORD_CALLS_H

#include "common/abi.h"

/* Sets `enter` and `leave` to the pair that suits this run. Measuring must have started. */
void pi_choose_call_probes(struct pi_hooks *hooks);

#endif
