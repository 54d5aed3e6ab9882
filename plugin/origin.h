/* Which function of the source a function of the compiler stands for, if any. */
#ifndef PAPIINSTR_PLUGIN_ORIGIN_H
#define PAPIINSTR_PLUGIN_ORIGIN_H

#include "plugin/gcc.h"

namespace papiinstr {

/* Whether the source has no code for it, as for an implicit destructor or a type's finalizer. */
bool is_compiler_made(tree function);

/* For code that the compiler moved out of a function, what follows that function's name. */
std::string part_suffix(tree function);
/* The function in whose source this code stands. */
cgraph_node *written_in(cgraph_node *function);

/* A constructor or destructor is compiled once for whole objects and once for base classes. This is
 * the variant that stands for both; any other function stands for itself. */
tree main_variant(tree function);

} // namespace papiinstr

#endif
