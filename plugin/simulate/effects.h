/* What a statement does to memory. */
#ifndef PAPIINSTR_PLUGIN_SIMULATE_EFFECTS_H
#define PAPIINSTR_PLUGIN_SIMULATE_EFFECTS_H

#include "plugin/gcc.h"

#include "plugin/simulate/effect.h"

namespace papiinstr {

/* In their order. Variables that live in registers have none. */
std::vector<effect> effects_of(gimple *statement);

} // namespace papiinstr

#endif
