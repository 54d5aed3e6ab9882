#include "common/graph/layout.h"

static const struct pi_path_start *find_start(const struct pi_numbering *numbering,
                                              uint64_t number) {
  uint32_t low = 0;
  for (uint32_t high = numbering->start_count; high - low > 1;) {
    uint32_t middle = low + (high - low) / 2;
    *(numbering->starts[middle].value <= number ? &low : &high) = middle;
  }
  return &numbering->starts[low];
}

/* The node's last edge whose value is at most `rest`. */
static uint32_t find_edge(const struct pi_graph *graph, const struct pi_numbering *numbering,
                          uint32_t node, uint64_t rest) {
  uint32_t low = 0;
  for (uint32_t high = pi_degree(&graph->out, node); high - low > 1;) {
    uint32_t middle = low + (high - low) / 2;
    *(numbering->edges[pi_edge_at(&graph->out, node, middle)].value <= rest ? &low : &high) =
        middle;
  }
  return pi_edge_at(&graph->out, node, low);
}

uint32_t pi_decode_path(const struct pi_graph *graph, const struct pi_numbering *numbering,
                        uint64_t number, const struct pi_path_start **start, uint32_t *edges) {
  *start = find_start(numbering, number);
  uint64_t rest = number - (*start)->value;
  uint32_t length = 0;
  for (uint32_t node = (*start)->node;;) {
    uint32_t e = find_edge(graph, numbering, node, rest);
    edges[length++] = e;
    if (numbering->edges[e].boundary != PI_INSIDE_PATH)
      return length;
    rest -= numbering->edges[e].value;
    node = graph->edges[e].to;
  }
}
