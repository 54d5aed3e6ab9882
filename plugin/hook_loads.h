/* A hook's address is loaded as a volatile until the optimizers are done. Otherwise they compare
 * each load with every other that may be equal, which takes minutes for a large switch. */
#ifndef PAPIINSTR_PLUGIN_HOOK_LOADS_H
#define PAPIINSTR_PLUGIN_HOOK_LOADS_H

#include "plugin/gcc.h"

namespace papiinstr {

constexpr const char *unit_variable_name = "papiinstr.unit";

gimple *load_hook(tree target, tree field);
bool calls_hook(const gcall *call);

/* Makes the loads ordinary, so that each can become part of its call instruction. */
opt_pass *make_hook_load_pass();

} // namespace papiinstr

#endif
