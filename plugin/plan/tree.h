/* Spanning trees that take the hottest edges, so that probes land on the coldest. */
#ifndef PAPIINSTR_PLUGIN_PLAN_TREE_H
#define PAPIINSTR_PLUGIN_PLAN_TREE_H

#include "common/graph/graph.h"

#define PI_OUT_OF_TREE UINT64_C(0)
#define PI_FIRST_IN_TREE UINT64_MAX

/* For each edge, a guess at how often it runs, strictly between the two weights above. */
uint64_t *pi_guess_weights(struct pi_arena *arena, const struct pi_graph *graph);

/* For each edge, whether it is in a spanning forest of maximum weight. With `closed`, the entry
 * and the exit are one node. */
bool *pi_spanning_forest(struct pi_arena *arena, const struct pi_graph *graph,
                         const uint64_t *weights, bool closed);

#endif
