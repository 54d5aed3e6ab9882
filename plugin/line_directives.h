/* Undoes #line. GCC keeps no record of where such a line really is, but its line maps tell which
 * file it was reading, and the directives can be found in that file. This also works where the
 * preprocessor ran by itself, as under -save-temps. */
#ifndef PAPIINSTR_PLUGIN_LINE_DIRECTIVES_H
#define PAPIINSTR_PLUGIN_LINE_DIRECTIVES_H

#include "plugin/gcc.h"

namespace papiinstr {

/* The file that the compiler was reading where `map` applies; null if it cannot be read now. */
const char *compiled_file(const line_map_ordinary *map);

/* Where in that file `map` has its `line`; 0 if no directive there accounts for it. */
unsigned compiled_line(const line_map_ordinary *map, unsigned line);

} // namespace papiinstr

#endif
