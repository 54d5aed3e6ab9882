/* From the compiler's blocks and jumps to the graph that is profiled. */
#ifndef PAPIINSTR_PLUGIN_PLAN_SHAPE_H
#define PAPIINSTR_PLUGIN_PLAN_SHAPE_H

#include "common/graph/graph.h"

#ifdef __cplusplus
extern "C" {
#endif

struct pi_shape {
  struct pi_graph graph; /* indexed; its edges are sorted by `from` */
  uint32_t *node_of;     /* for each node of the source */
  uint32_t *edge_of;     /* for each edge of the source; PI_NONE inside a collapsed loop */
};

/* `source` is indexed and has no PI_EDGE_LEAVE. One is added, as the last edge of its node, to
 * each dead end, to the head of each endless loop, and to each node with calls. The last kind is
 * added even if the calls are known to return: what is known differs from unit to unit, and the
 * copies of an inline function must have one graph.
 *
 * With `collapse_loops`, each strongly connected component becomes one node, and edges that then
 * run side by side become one edge. */
struct pi_shape pi_shape_graph(struct pi_arena *arena, const struct pi_graph *source,
                               bool collapse_loops);

#ifdef __cplusplus
}
#endif
#endif
