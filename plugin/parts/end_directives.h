/* Where an OpenMP construct waits. In Fortran that is its `!$omp end` line, of which GCC keeps no
 * location, so it is looked up in the source. Without such a line it is `start`, the directive. */
#ifndef PAPIINSTR_PLUGIN_PARTS_END_DIRECTIVES_H
#define PAPIINSTR_PLUGIN_PARTS_END_DIRECTIVES_H

#include "plugin/gcc.h"

namespace papiinstr {

location_t end_of_region(location_t start);
location_t end_of_shared_work(location_t start);

} // namespace papiinstr

#endif
