/* When it optimizes, gfortran's front end turns `f(x) + f(x)` into one call of a pure `f`. */
#ifndef PAPIINSTR_PLUGIN_MERGED_CALLS_H
#define PAPIINSTR_PLUGIN_MERGED_CALLS_H

#include "plugin/gcc.h"

namespace papiinstr {

/* Calls `parse`, and then repeats each merged call that `is_measured` as often as the source makes
 * it. The rest of the code stays as it is without the plugin. */
void parse_with_all_calls(void (*parse)(), bool (*is_measured)(tree call));

} // namespace papiinstr

#endif
