/* Loops in which counters belong in registers, and loops in which that could lose counts. */
#ifndef PAPIINSTR_PLUGIN_GRAPH_LOOPS_H
#define PAPIINSTR_PLUGIN_GRAPH_LOOPS_H

#include "plugin/gcc.h"

namespace papiinstr {

/* Whether `statement` reads what a signal, a device or another thread may change. */
bool polls(const gimple *statement);

/* The heads of the current function's loops that have no exit or that poll. The run may well end
 * inside one of these. Reading the counters in `array` is not polling. */
std::vector<basic_block> spinning_loops(tree array = NULL_TREE);

/* Whether a block's counters gain from being kept in registers. One that only some rounds of a
 * loop reach gains only if the loop can be vectorized. */
std::function<bool(basic_block)> blocks_for_register_counters();

/* Stores each such counter back to itself at the head of its loop. GCC then moves it to a register
 * without a flag for whether it changed, which would take another and stop the vectorizer. */
void store_counters_in_every_round(tree array);

/* Makes spinning loops store their counts in each round, and withdraws promises of independent
 * iterations that the counters in `array` break. */
void guard_counters_in_loops(tree array);

} // namespace papiinstr

#endif
