/* The model's clock is in a register while a function runs, and in the filter between functions. */
#ifndef PAPIINSTR_PLUGIN_SIMULATE_CLOCK_H
#define PAPIINSTR_PLUGIN_SIMULATE_CLOCK_H

#include "plugin/gcc.h"

#include "plugin/simulate/probe_code.h"

namespace papiinstr {

/* Whether control leaves the function for a while. */
bool is_real_call(const gimple *statement);

/* Adds the loads and stores between the variable `clock` and its `home`, to a function whose asm
 * statements use it already. */
void hand_clock_on(tree clock, tree home, const probe_code &ours);

} // namespace papiinstr

#endif
