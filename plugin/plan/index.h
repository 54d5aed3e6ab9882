/* The ways into and out of each node of a graph, and an order of its nodes. */
#ifndef PAPIINSTR_PLUGIN_PLAN_INDEX_H
#define PAPIINSTR_PLUGIN_PLAN_INDEX_H

#include "common/graph/graph.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Sets `out`, `in`, `order` and each edge's `goes_back`. */
void pi_graph_index(struct pi_arena *arena, struct pi_graph *graph);

#ifdef __cplusplus
}
#endif
#endif
