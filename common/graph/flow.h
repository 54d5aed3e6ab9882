/* Edge counts from as few counters as possible: what flows into a node flows out again, so the
 * edges of a spanning tree follow from the others (Knuth). */
#ifndef PAPIINSTR_COMMON_GRAPH_FLOW_H
#define PAPIINSTR_COMMON_GRAPH_FLOW_H

#include "common/graph/graph.h"

/* `counters` has one word for each counted edge, in order. Returns every edge's count, which can
 * be negative if the counters were read while the function ran. */
int64_t *pi_derive_edge_counts(struct pi_arena *arena, const struct pi_graph *graph,
                               const uint64_t *counters);

#endif
