/* While it parses, GCC turns `c ? simple : other` into `!c ? other : simple`, where a constant is
 * simpler than a variable, and that than the rest. Only the order in the source gives it away. */
#ifndef PAPIINSTR_PLUGIN_GRAPH_ARMS_H
#define PAPIINSTR_PLUGIN_GRAPH_ARMS_H

#include "plugin/gcc.h"

namespace papiinstr {

/* Whether `test` is that of a ?: whose last arm in the source is `if_true`. */
bool has_swapped_arms(const gcond *test, basic_block if_true, basic_block if_false);

} // namespace papiinstr

#endif
