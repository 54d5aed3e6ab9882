/* Only the linkers know whether a weak definition is the one that runs. The runtime finds out from
 * two addresses, and keeps the call sites on where the body with the probes was overridden. */
#ifndef PAPIINSTR_PLUGIN_WEAK_H
#define PAPIINSTR_PLUGIN_WEAK_H

#include "plugin/selection.h"

namespace papiinstr {

/* The value of pi_unit.weak_symbols: those that are defined here and have call sites too. */
tree define_weak_symbols(selection &chosen);

} // namespace papiinstr

#endif
