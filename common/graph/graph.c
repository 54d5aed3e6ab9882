#include "common/graph/graph.h"

uint32_t pi_leaving_edge(const struct pi_graph *graph, uint32_t node) {
  uint32_t degree = pi_degree(&graph->out, node);
  if (!degree)
    return PI_NONE;
  uint32_t last = pi_edge_at(&graph->out, node, degree - 1);
  return graph->edges[last].kind == PI_EDGE_LEAVE && !graph->edges[last].never ? last : PI_NONE;
}
