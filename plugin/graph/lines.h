/* The source lines of a function's nodes. */
#ifndef PAPIINSTR_PLUGIN_GRAPH_LINES_H
#define PAPIINSTR_PLUGIN_GRAPH_LINES_H

#include "plugin/gcc.h"
#include "common/graph/graph.h"

namespace papiinstr {

pi_place graph_place(location_t location);
pi_place graph_place(const gimple *statement);

/* Appends the lines that `statement` is written on. */
void add_lines(std::vector<pi_place> &lines, const gimple *statement);

/* Makes the node cover its own place and `lines`, which may be in any order and repeat. */
void set_lines(pi_arena *arena, pi_node &node, std::vector<pi_place> lines);

} // namespace papiinstr

#endif
