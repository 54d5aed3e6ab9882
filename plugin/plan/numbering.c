#include "plugin/plan/numbering.h"

static uint64_t add_saturating(uint64_t a, uint64_t b) {
  return a + b < PI_PATH_NUMBER_LIMIT ? a + b : PI_PATH_NUMBER_LIMIT;
}

static enum pi_boundary boundary_of(const struct pi_edge *edge, bool leads_to_cut) {
  if (edge->kind == PI_EDGE_LEAVE || edge->kind == PI_EDGE_RESUME)
    return PI_AT_JUMP;
  if (edge->to == PI_EXIT_NODE)
    return PI_AT_CALL;
  if (edge->goes_back)
    return PI_AT_LOOP;
  return leads_to_cut ? PI_AT_CUT : PI_INSIDE_PATH;
}

/* Returns how many paths lead on from each node. A node with more than `threshold` is cut off
 * from its predecessors. */
static uint64_t *number_edges(struct pi_arena *arena, const struct pi_graph *graph,
                              struct pi_numbering *numbering, uint64_t threshold) {
  uint64_t *ways = PI_NEW(arena, uint64_t, graph->node_count);
  for (uint32_t i = graph->node_count; i-- > 0;) {
    uint32_t node = graph->order[i];
    for (uint32_t k = 0; k < pi_degree(&graph->out, node); k++) {
      uint32_t e = pi_edge_at(&graph->out, node, k);
      const struct pi_edge *edge = &graph->edges[e];
      enum pi_boundary boundary = boundary_of(edge, ways[edge->to] > threshold);
      numbering->edges[e] = (struct pi_edge_number){ways[node], PI_NONE, (uint8_t)boundary};
      if (edge->kind != PI_EDGE_RESUME)
        ways[node] = add_saturating(ways[node], boundary == PI_INSIDE_PATH ? ways[edge->to] : 1);
    }
  }
  return ways;
}

static uint32_t add_start(struct pi_numbering *numbering, const uint64_t *ways, uint32_t node,
                          uint8_t boundary) {
  numbering->starts[numbering->start_count] =
      (struct pi_path_start){numbering->path_count, node, boundary};
  numbering->path_count = add_saturating(numbering->path_count, ways[node]);
  return numbering->start_count++;
}

static struct pi_numbering number_paths(struct pi_arena *arena, const struct pi_graph *graph,
                                        uint64_t threshold) {
  struct pi_numbering numbering = {
      .edges = PI_NEW(arena, struct pi_edge_number, graph->edge_count),
      .starts = PI_NEW(arena, struct pi_path_start, graph->edge_count + 1),
  };
  const uint64_t *ways = number_edges(arena, graph, &numbering, threshold);
  add_start(&numbering, ways, PI_ENTRY_NODE, PI_AT_CALL);
  for (uint32_t node = PI_EXIT_NODE + 1; node < graph->node_count; node++) {
    uint32_t start_for[PI_INSIDE_PATH] = {0};
    for (uint32_t k = 0; k < pi_degree(&graph->in, node); k++) {
      struct pi_edge_number *edge = &numbering.edges[pi_edge_at(&graph->in, node, k)];
      if (edge->boundary == PI_INSIDE_PATH)
        continue;
      if (!start_for[edge->boundary])
        start_for[edge->boundary] = add_start(&numbering, ways, node, edge->boundary);
      edge->next_start = start_for[edge->boundary];
    }
  }
  return numbering;
}

struct pi_numbering pi_number_paths(struct pi_arena *arena, const struct pi_graph *graph,
                                    uint64_t limit) {
  struct pi_numbering numbering = number_paths(arena, graph, UINT64_MAX);
  if (numbering.path_count < limit)
    return numbering;
  /* Each edge adds at most the threshold to its node, and a node starts paths in three ways. */
  numbering = number_paths(arena, graph, limit / 4 / graph->edge_count);
  numbering.segmented = true;
  return numbering;
}
