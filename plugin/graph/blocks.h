/* GCC keeps empty blocks and needless block boundaries for the debugger, more of them at -O0.
 * These look past both, so that neither shows in the graph. */
#ifndef PAPIINSTR_PLUGIN_GRAPH_BLOCKS_H
#define PAPIINSTR_PLUGIN_GRAPH_BLOCKS_H

#include "plugin/gcc.h"

namespace papiinstr {

/* False for labels, markers and hints. */
bool is_code(const gimple *statement);

/* The block has no code, and leads to one that has. */
bool only_forwards(basic_block block);

/* The block always and only follows another, as if the two were one. */
bool continues_predecessor(basic_block block);
/* The block that continues this one, or null. */
basic_block continuation_of(basic_block block);

} // namespace papiinstr

#endif
