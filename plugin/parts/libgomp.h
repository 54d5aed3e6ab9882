/* Calls of OpenMP's library: the program's, and ours. */
#ifndef PAPIINSTR_PLUGIN_PARTS_LIBGOMP_H
#define PAPIINSTR_PLUGIN_PARTS_LIBGOMP_H

#include "plugin/gcc.h"

namespace papiinstr {

/* Empty unless the callee may be libgomp's. */
std::string library_symbol(const gcall *call);

/* Appends a call to `code`. */
tree result_of(gimple_seq *code, tree function, tree argument = NULL_TREE);

} // namespace papiinstr

#endif
