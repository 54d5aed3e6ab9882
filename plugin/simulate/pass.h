/* `simulate`: feeds loads, stores and conditional branches to the runtime's model. It runs after
 * the last optimization of GIMPLE, so inlining and vectorization are done, and after the probes'
 * passes. */
#ifndef PAPIINSTR_PLUGIN_SIMULATE_PASS_H
#define PAPIINSTR_PLUGIN_SIMULATE_PASS_H

#include "plugin/gcc.h"

namespace papiinstr {

opt_pass *make_simulation_pass();

} // namespace papiinstr

#endif
