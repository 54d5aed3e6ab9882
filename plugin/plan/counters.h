/* Which edges, paths and loops of a function get counters. */
#ifndef PAPIINSTR_PLUGIN_PLAN_COUNTERS_H
#define PAPIINSTR_PLUGIN_PLAN_COUNTERS_H

#include "common/graph/layout.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Sets `counted` on the graph's edges. `weights` come from pi_guess_weights. */
struct pi_layout pi_lay_out_counters(struct pi_arena *arena, struct pi_graph *graph,
                                     const uint64_t *weights, uint32_t profile);

#ifdef __cplusplus
}
#endif
#endif
