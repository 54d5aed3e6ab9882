/* Tells build tools that the object file depends on the filter files. */
#ifndef PAPIINSTR_PLUGIN_DEPENDENCIES_H
#define PAPIINSTR_PLUGIN_DEPENDENCIES_H

#include "plugin/options.h"

namespace papiinstr {

/* `settings` must last as long as the compiler runs. */
void register_dependencies(const char *plugin_name, options &settings);

} // namespace papiinstr

#endif
