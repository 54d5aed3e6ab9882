/* Loops in which the optimizer could lose counts. */
#ifndef PAPIINSTR_PLUGIN_GRAPH_LOOPS_H
#define PAPIINSTR_PLUGIN_GRAPH_LOOPS_H

#include "plugin/gcc.h"

namespace papiinstr {

/* Whether `statement` reads what a signal, a device or another thread may change. */
bool polls(const gimple *statement);

/* The heads of the current function's loops that have no exit or that poll. The run may well end
 * inside one of these. */
std::vector<basic_block> spinning_loops();

/* Makes spinning loops store their counts in each round, and withdraws promises of independent
 * iterations that the counters in `array` break. Returns whether it added statements. */
bool guard_counters_in_loops(tree array);

} // namespace papiinstr

#endif
