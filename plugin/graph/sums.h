/* Fewer additions to counters: one for a loop, or for a run of statements, in place of many.
 *
 * A loop's count starts at zero in a register and is added on the way out. GCC can then compute it
 * from the number of rounds, or vectorize it, and what a signal handler counts meanwhile is kept.
 */
#ifndef PAPIINSTR_PLUGIN_GRAPH_SUMS_H
#define PAPIINSTR_PLUGIN_GRAPH_SUMS_H

#include "plugin/graph/counters.h"

namespace papiinstr {

/* Both change the current function, and leave its SSA form to be updated. */
void sum_loops(const counters &all);
void sum_neighbours(const counters &all);

} // namespace papiinstr

#endif
