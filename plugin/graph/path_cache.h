/* Counts a path of a function that has too many for a counter each; see common/graph/layout.h.
 *
 * While GCC optimizes, the lookup is one volatile asm: the only statement, short of a call, that
 * GCC must run exactly as often as it is written. A store would not do, volatile or not, since loop
 * store motion repeats stores to keep them in order. All that the lookup needs is in the asm's
 * operands, so it may be copied, inlined, or merged with another. */
#ifndef PAPIINSTR_PLUGIN_GRAPH_PATH_CACHE_H
#define PAPIINSTR_PLUGIN_GRAPH_PATH_CACHE_H

#include "plugin/unit.h"

namespace papiinstr {

/* The cache starts at element `first` of the unit's `counters`; `slot` is its site's address. */
void count_in_cache(gimple_seq *code, tree counters, unsigned first, tree slot, tree key);

/* Spells out the current function's lookups. They still refer to the static array. */
void expand_cache_lookups(const unit &owner);

} // namespace papiinstr

#endif
