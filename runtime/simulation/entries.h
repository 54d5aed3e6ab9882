/* Where the inline tests of simulated code lead. These keep every register, and find their
 * arguments as common/simulation_abi.h says. */
#ifndef PAPIINSTR_RUNTIME_SIMULATION_ENTRIES_H
#define PAPIINSTR_RUNTIME_SIMULATION_ENTRIES_H

#include "runtime/base/machine.h"

PI_SHARED void pi_access_entry(void);
PI_SHARED void pi_branch_entry(void);

#endif
