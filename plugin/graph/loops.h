/* Loops in which a run may end, with no call to say so. */
#ifndef PAPIINSTR_PLUGIN_GRAPH_LOOPS_H
#define PAPIINSTR_PLUGIN_GRAPH_LOOPS_H

#include "plugin/gcc.h"

namespace papiinstr {

/* Whether `statement` reads what a signal, a device or another thread may change. */
bool polls(const gimple *statement);

/* The heads of the current function's loops that have no exit or that poll. */
std::vector<basic_block> spinning_loops();

} // namespace papiinstr

#endif
