/* The probes around functions. */
#ifndef PAPIINSTR_RUNTIME_PROBES_CALLS_H
#define PAPIINSTR_RUNTIME_PROBES_CALLS_H

#include "runtime/measuring.h"

/* Sets `enter` and `leave` to the pair that suits this run. Measuring must have started. */
void pi_choose_call_probes(struct pi_hooks *hooks);

/* Counts a call that cannot be measured. */
struct pi_token *pi_count_bare(const struct pi_site *site);

/* Closes any open call, with all that is above it. */
void pi_leave_slowly(struct pi_token *token);

#endif
