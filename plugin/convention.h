/* The runtime and libc follow the system's calling convention, whatever the unit's flags say. */
#ifndef PAPIINSTR_PLUGIN_CONVENTION_H
#define PAPIINSTR_PLUGIN_CONVENTION_H

#include "plugin/gcc.h"

namespace papiinstr {

/* The function type `type`, to be called by that convention. */
tree with_system_convention(tree type);

/* Reports an error for each promise of the unit's that a call of the runtime would break. */
void check_convention();

} // namespace papiinstr

#endif
