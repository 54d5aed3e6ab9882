/* What files are called in filters and in results. */
#ifndef PAPIINSTR_PLUGIN_FILE_NAMES_H
#define PAPIINSTR_PLUGIN_FILE_NAMES_H

#include "plugin/gcc.h"

namespace papiinstr {

/* The real path of the file that the compiler opens as `name`; empty if that names no file. */
const std::string &absolute_file(const char *name);
/* The same after -ffile-prefix-map. */
std::string recorded_file(const char *name);

} // namespace papiinstr

#endif
