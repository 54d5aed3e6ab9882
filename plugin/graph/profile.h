/* The node, edge and path probes of one function. */
#ifndef PAPIINSTR_PLUGIN_GRAPH_PROFILE_H
#define PAPIINSTR_PLUGIN_GRAPH_PROFILE_H

#include "plugin/graph/counters.h"
#include "plugin/graph/returns.h"
#include "plugin/tail_calls.h"

namespace papiinstr {

/* The `path_key` for the probe around a body with this profile. */
tree path_key_for(unsigned profile);

/* Instruments the current function, whose CFG is untouched, and stores its graph in its site.
 * `body` is null if the function has no probe. Fills in its part of each of `tails`. */
void add_graph_probes(unit &owner, unsigned site, counters &all, returning_calls &calls,
                      probe *body, std::vector<tail_call> &tails);

} // namespace papiinstr

#endif
