/* The functions of the C and C++ libraries whose accesses the runtime works out. */
#ifndef PAPIINSTR_PLUGIN_SIMULATE_LIBRARIES_H
#define PAPIINSTR_PLUGIN_SIMULATE_LIBRARIES_H

#include "plugin/simulate/effect.h"

namespace papiinstr {

/* By the callee's symbol, since -fno-builtin and Fortran have no built-ins for them. */
std::vector<effect> effects_in_library(const gcall *call, std::string_view symbol);

} // namespace papiinstr

#endif
