/* Gives code that was compiled with `simulate` the model of the thread that runs it. */
#ifndef PAPIINSTR_RUNTIME_RECORD_SIMULATION_H
#define PAPIINSTR_RUNTIME_RECORD_SIMULATION_H

#include "common/abi.h"

/* Needs the lock. Measuring must have started. */
void pi_simulation_connect(const struct pi_unit *unit);

#endif
