/* Undoes what gfortran's front end does to calls before any pass sees them: some lose their lines,
 * and those of pure functions are merged. */
#ifndef PAPIINSTR_PLUGIN_FORTRAN_H
#define PAPIINSTR_PLUGIN_FORTRAN_H

#include "plugin/options.h"

namespace papiinstr {

/* Does nothing for other languages. `given` must last as long as the compiler runs. */
void register_fortran_calls(const options &given);

} // namespace papiinstr

#endif
