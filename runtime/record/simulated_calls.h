/* The probes of a simulated run. Every call passes them, since no gate closes, and in most calls no
 * event happens. They need no fences, and leave whatever is out of the ordinary to the general
 * ones. */
#ifndef PAPIINSTR_RUNTIME_RECORD_SIMULATED_CALLS_H
#define PAPIINSTR_RUNTIME_RECORD_SIMULATED_CALLS_H

#include "common/abi.h"

/* `hooks` has the general probes. It keeps them unless these suit the run. */
void pi_choose_simulated_probes(struct pi_hooks *hooks);

#endif
