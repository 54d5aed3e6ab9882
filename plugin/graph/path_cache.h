/* Counts a path of a function that has too many for a counter each; see common/graph/layout.h. */
#ifndef PAPIINSTR_PLUGIN_GRAPH_PATH_CACHE_H
#define PAPIINSTR_PLUGIN_GRAPH_PATH_CACHE_H

#include "plugin/graph/counters.h"
#include "plugin/unit.h"

namespace papiinstr {

/* Puts the code for a PATH marker before it. `base` is the address of the thread's counters. */
void expand_cache_lookup(const unit &owner, unsigned site, const marker &lookup, tree base);

} // namespace papiinstr

#endif
