/* What a function's counters mean. The compiler and the report work this out alike, from the
 * graph and the profile. */
#ifndef PAPIINSTR_COMMON_GRAPH_LAYOUT_H
#define PAPIINSTR_COMMON_GRAPH_LAYOUT_H

#include "common/graph/numbering.h"
#include "common/profile.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
  /* Up to this many paths have a counter each. More share a cache of {key, count} pairs. */
  PI_PATH_ARRAY_LIMIT = 4096,
  PI_PATH_CACHE_BITS = 10,
  PI_PATH_CACHE_WORDS = 2 << PI_PATH_CACHE_BITS,
};

/* A key's pair is given by the top PI_PATH_CACHE_BITS bits of its product with this. */
#define PI_PATH_CACHE_MULTIPLIER UINT64_C(0x9e3779b97f4a7c15)

enum pi_path_store {
  PI_PATHS_NOT_KEPT,
  PI_PATHS_MEASURED, /* by the runtime, with no counters */
  PI_PATHS_IN_ARRAY,
  PI_PATHS_IN_CACHE,
};

/* A loop with one way round that is sure to be left by an edge. Its rounds are counted in a local
 * variable and settled when it ends, so that it can still be vectorized. */
struct pi_tight_loop {
  uint64_t round; /* the number of the path from its head to its head */
  uint32_t back_edge;
  uint32_t counter; /* of that path */
};

/* Counters are numbered from the function's first: counted edges, then the array or the cache,
 * then, with a cache, one for each tight loop. */
struct pi_layout {
  enum pi_path_store store;
  struct pi_numbering numbering;
  struct pi_tight_loop *loops;
  uint32_t *loop_of; /* for each node, its tight loop or PI_NONE */
  uint32_t loop_count;
  uint32_t first_path_counter, counter_count;
};

static inline bool pi_counts_edges(uint32_t profile) {
  return (profile & PI_PROFILE_EDGE) || ((profile & PI_PROFILE_NODE) && (profile & PI_COUNT_ONLY));
}

struct pi_layout pi_lay_out_counters(struct pi_arena *arena, const struct pi_graph *graph,
                                     uint32_t profile);

#ifdef __cplusplus
}
#endif
#endif
