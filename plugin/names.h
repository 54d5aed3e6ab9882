/* What functions and files are called in filters and in results. */
#ifndef PAPIINSTR_PLUGIN_NAMES_H
#define PAPIINSTR_PLUGIN_NAMES_H

#include "plugin/gcc.h"

namespace papiinstr {

/* Qualified, without return type, parameters, template arguments, or the inline and unnamed
 * namespaces that the source need not spell. */
std::string source_name(tree function);
/* As the linker sees it. */
std::string symbol_name(tree function);
/* As c++filt prints it; empty unless the symbol is a C++ one. */
std::string signature_of(const std::string &symbol);

/* Absolute and normalized; empty for a location that is in no file. */
const std::string &absolute_file(location_t location);
/* The same after -ffile-prefix-map. */
std::string recorded_file(location_t location);

} // namespace papiinstr

#endif
