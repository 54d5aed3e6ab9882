/* A function's graph and the layout of its counters, as the bytes in its site's description. */
#ifndef PAPIINSTR_COMMON_GRAPH_ENCODING_H
#define PAPIINSTR_COMMON_GRAPH_ENCODING_H

#include "common/graph/layout.h"

#ifdef __cplusplus
extern "C" {
#endif

struct pi_graph_description {
  uint32_t first_counter; /* among the unit's */
  struct pi_graph graph;  /* its edges are sorted by `from` */
  struct pi_layout layout;
};

/* Returns the size of the encoding, and writes it unless `out` is null. */
size_t pi_graph_encode(const struct pi_graph_description *description, unsigned char *out);

/* Leaves out what only planning needs: of the graph `in`, `order`, `odds`, `goes_back`, `calls`,
 * `polls` and `impossible`; of the layout `next_start`, `back_edge` and `loop_of`. */
struct pi_graph_description pi_graph_decode(struct pi_arena *arena, const unsigned char *in);

struct pi_counter_range {
  uint32_t first, count;
};

/* Which of the unit's counters are the function's cache of paths; none for most functions. */
struct pi_counter_range pi_graph_path_cache(const unsigned char *in);

#ifdef __cplusplus
}
#endif
#endif
