/* Ball and Larus's numbering of acyclic paths. It depends on the graph's structure alone, not on
 * weights or `never`. */
#ifndef PAPIINSTR_PLUGIN_PLAN_NUMBERING_H
#define PAPIINSTR_PLUGIN_PLAN_NUMBERING_H

#include "common/graph/layout.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Keys need one bit for a mark, and sums of two numbers must not wrap. */
#define PI_PATH_NUMBER_LIMIT (UINT64_C(1) << 62)

/* A graph with `limit` paths or more is cut until it has fewer; `limit` must be at least eight
 * times the number of edges. */
struct pi_numbering pi_number_paths(struct pi_arena *arena, const struct pi_graph *graph,
                                    uint64_t limit);

#ifdef __cplusplus
}
#endif
#endif
