#include "plugin/plan/index.h"

static struct pi_adjacency group_edges(struct pi_arena *arena, const struct pi_graph *graph,
                                       bool by_target) {
  struct pi_adjacency result = {PI_NEW(arena, uint32_t, graph->node_count + 1),
                                PI_NEW(arena, uint32_t, graph->edge_count)};
  for (uint32_t e = 0; e < graph->edge_count; e++)
    result.first[by_target ? graph->edges[e].to : graph->edges[e].from]++;
  for (uint32_t n = 0; n < graph->node_count; n++)
    result.first[n + 1] += result.first[n];
  for (uint32_t e = graph->edge_count; e-- > 0;)
    result.edges[--result.first[by_target ? graph->edges[e].to : graph->edges[e].from]] = e;
  return result;
}

enum visit {
  UNSEEN,
  OPEN,
  DONE,
};

/* Depth first. An edge to an open node goes back, which also breaks irreducible loops. */
static void order_nodes(struct pi_arena *arena, struct pi_graph *graph) {
  uint8_t *visit = PI_NEW(arena, uint8_t, graph->node_count);
  uint32_t *edges_seen = PI_NEW(arena, uint32_t, graph->node_count);
  uint32_t *stack = PI_NEW(arena, uint32_t, graph->node_count);
  uint32_t unplaced = graph->node_count;
  for (uint32_t root = 0; root < graph->node_count; root++) {
    uint32_t depth = 0;
    if (visit[root] == UNSEEN)
      stack[depth++] = root;
    while (depth) {
      uint32_t node = stack[depth - 1];
      visit[node] = OPEN;
      if (edges_seen[node] == pi_degree(&graph->out, node)) {
        visit[node] = DONE;
        graph->order[--unplaced] = node;
        depth--;
        continue;
      }
      struct pi_edge *edge = &graph->edges[pi_edge_at(&graph->out, node, edges_seen[node]++)];
      edge->goes_back = visit[edge->to] == OPEN;
      if (visit[edge->to] == UNSEEN)
        stack[depth++] = edge->to;
    }
  }
}

void pi_graph_index(struct pi_arena *arena, struct pi_graph *graph) {
  graph->out = group_edges(arena, graph, false);
  graph->in = group_edges(arena, graph, true);
  graph->order = PI_NEW(arena, uint32_t, graph->node_count);
  order_nodes(arena, graph);
}
