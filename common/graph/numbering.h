/* Ball and Larus's numbering of acyclic paths. A path's number is the value of its start plus the
 * values of its edges. It depends on the graph's structure alone, not on weights or `never`. */
#ifndef PAPIINSTR_COMMON_GRAPH_NUMBERING_H
#define PAPIINSTR_COMMON_GRAPH_NUMBERING_H

#include "common/graph/graph.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Keys need one bit for a mark, and sums of two numbers must not wrap. */
#define PI_PATH_NUMBER_LIMIT (UINT64_C(1) << 62)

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

struct pi_numbering {
  struct pi_edge_number *edges;
  struct pi_path_start *starts; /* by ascending value; the first is the entry, with value 0 */
  uint32_t start_count;
  uint64_t path_count;
  bool segmented;
};

/* A graph with `limit` paths or more is cut until it has fewer; `limit` must be at least eight
 * times the number of edges. */
struct pi_numbering pi_number_paths(struct pi_arena *arena, const struct pi_graph *graph,
                                    uint64_t limit);

/* Writes the path's edges, at most node_count of them, and returns how many there are. */
uint32_t pi_decode_path(const struct pi_graph *graph, const struct pi_numbering *numbering,
                        uint64_t number, const struct pi_path_start **start, uint32_t *edges);

#ifdef __cplusplus
}
#endif
#endif
