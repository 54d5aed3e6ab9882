/* What a function's counters and path numbers mean. The plugin works this out (plugin/plan/) and
 * stores it with the graph; the runtime only reads it. */
#ifndef PAPIINSTR_COMMON_GRAPH_LAYOUT_H
#define PAPIINSTR_COMMON_GRAPH_LAYOUT_H

#include "common/graph/graph.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
  /* Up to this many paths have a counter each. More are counted in the runtime's records, which
   * they find through a cache. */
  PI_PATH_ARRAY_LIMIT = 4096,
  PI_PATH_CACHE_BITS = 10,
  PI_PATH_CACHE_WORDS = 2 << PI_PATH_CACHE_BITS,
  /* A row of the cache has the distance from itself to a record, and then a word that stays 0, so
   * an empty row reads as a record with no key. A record's key never changes: a signal handler that
   * takes the row cannot turn a count that is under way to another path. These are in bytes. */
  PI_PATH_RECORD_KEY = 8,
  PI_PATH_RECORD_COUNT = 32,
};

/* A key's row is given by the top PI_PATH_CACHE_BITS bits of its product with this. */
#define PI_PATH_CACHE_MULTIPLIER UINT64_C(0x9e3779b97f4a7c15)

/* How a path starts or ends. */
enum pi_boundary {
  PI_AT_CALL, /* the entry or the exit */
  PI_AT_LOOP,
  PI_AT_CUT,
  PI_AT_JUMP, /* PI_EDGE_RESUME or PI_EDGE_LEAVE */
  PI_INSIDE_PATH,
};

struct pi_path_start {
  uint64_t value;
  uint32_t node;
  uint8_t boundary; /* enum pi_boundary */
};

struct pi_edge_number {
  uint64_t value;
  uint32_t next_start; /* where the next path starts after this edge, or PI_NONE */
  uint8_t boundary;    /* enum pi_boundary */
};

/* A path's number is the value of its start plus the values of its edges. */
struct pi_numbering {
  struct pi_edge_number *edges;
  struct pi_path_start *starts; /* by ascending value; the first is the entry, with value 0 */
  uint32_t start_count;
  uint64_t path_count;
  bool segmented;
};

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
  bool counts_edges;
  enum pi_path_store store;
  struct pi_numbering numbering;
  struct pi_tight_loop *loops;
  uint32_t *loop_of; /* for each node, its tight loop or PI_NONE */
  uint32_t loop_count;
  uint32_t first_path_counter, counter_count;
};

/* Writes the path's edges, at most node_count of them, and returns how many there are. */
uint32_t pi_decode_path(const struct pi_graph *graph, const struct pi_numbering *numbering,
                        uint64_t number, const struct pi_path_start **start, uint32_t *edges);

#ifdef __cplusplus
}
#endif
#endif
