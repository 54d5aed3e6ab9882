/* After the header, each node is its line and its degree with flags, followed by its edges: a
 * target and a kind with flags. All are varints. */
#include "common/graph/encoding.h"

#include "common/varint.h"

enum {
  IS_LOOP = 1,
  POLLS = 2,
  NEVER = 1,
  COUNTED = 2,
  FLAG_BITS = 2,
};

static size_t put_node(const struct pi_graph *graph, uint32_t n, unsigned char *out, size_t at) {
  const struct pi_node *node = &graph->nodes[n];
  uint64_t degree = pi_degree(&graph->out, n);
  at = pi_varint_put(out, at, node->line);
  at = pi_varint_put(
      out, at, degree << FLAG_BITS | (node->is_loop ? IS_LOOP : 0) | (node->polls ? POLLS : 0));
  for (uint32_t k = 0; k < degree; k++) {
    const struct pi_edge *edge = &graph->edges[pi_edge_at(&graph->out, n, k)];
    at = pi_varint_put(out, at, edge->to);
    at = pi_varint_put(out, at,
                       (uint64_t)edge->kind << FLAG_BITS | (edge->never ? NEVER : 0) |
                           (edge->counted ? COUNTED : 0));
  }
  return at;
}

size_t pi_graph_encode(const struct pi_probes *probes, uint32_t first_counter, unsigned char *out) {
  const struct pi_graph *graph = probes->graph;
  bool cached = probes->layout.store == PI_PATHS_IN_CACHE;
  size_t at = pi_varint_put(out, 0, probes->profile);
  at = pi_varint_put(out, at, first_counter);
  at = pi_varint_put(out, at, cached ? first_counter + probes->layout.first_path_counter + 1 : 0);
  at = pi_varint_put(out, at, graph->node_count);
  at = pi_varint_put(out, at, graph->edge_count);
  for (uint32_t n = 0; n < graph->node_count; n++)
    at = put_node(graph, n, out, at);
  return at;
}

struct pi_graph_header pi_graph_decode_header(const unsigned char **in) {
  struct pi_graph_header header;
  header.profile = (uint32_t)pi_varint_take(in);
  header.first_counter = (uint32_t)pi_varint_take(in);
  header.cache = (uint32_t)pi_varint_take(in) - 1;
  header.node_count = (uint32_t)pi_varint_take(in);
  header.edge_count = (uint32_t)pi_varint_take(in);
  return header;
}

struct pi_graph pi_graph_decode(struct pi_arena *arena, const struct pi_graph_header *header,
                                const unsigned char *in) {
  struct pi_graph graph = {.nodes = PI_NEW(arena, struct pi_node, header->node_count),
                           .edges = PI_NEW(arena, struct pi_edge, header->edge_count),
                           .node_count = header->node_count};
  for (uint32_t n = 0; n < graph.node_count; n++) {
    uint32_t line = (uint32_t)pi_varint_take(&in);
    uint64_t word = pi_varint_take(&in);
    graph.nodes[n] =
        (struct pi_node){.line = line, .is_loop = word & IS_LOOP, .polls = word & POLLS};
    for (uint64_t left = word >> FLAG_BITS; left; left--) {
      uint32_t to = (uint32_t)pi_varint_take(&in);
      uint64_t kind = pi_varint_take(&in);
      graph.edges[graph.edge_count++] = (struct pi_edge){.from = n,
                                                         .to = to,
                                                         .kind = (uint8_t)(kind >> FLAG_BITS),
                                                         .never = kind & NEVER,
                                                         .counted = kind & COUNTED};
    }
  }
  pi_graph_index(arena, &graph);
  return graph;
}
