#include "plugin/plan/tree.h"

#include <stdlib.h>

enum {
  GUESSED_ITERATIONS = 8
};
#define ENTRY_WEIGHT (UINT64_C(1) << 24)
#define HIGHEST_WEIGHT (UINT64_C(1) << 48)

static uint64_t capped(uint64_t weight) {
  return weight < HIGHEST_WEIGHT ? weight : HIGHEST_WEIGHT;
}

static uint64_t node_weight(const struct pi_graph *graph, const uint64_t *weights, uint32_t node) {
  uint64_t weight = node == PI_ENTRY_NODE ? ENTRY_WEIGHT : 0;
  bool heads_loop = false;
  for (uint32_t k = 0; k < pi_degree(&graph->in, node); k++) {
    uint32_t e = pi_edge_at(&graph->in, node, k);
    if (graph->edges[e].goes_back)
      heads_loop = true;
    else
      weight = capped(weight + weights[e]);
  }
  return heads_loop ? capped(weight * GUESSED_ITERATIONS) : weight;
}

uint64_t *pi_guess_weights(struct pi_arena *arena, const struct pi_graph *graph) {
  uint64_t *weights = PI_NEW(arena, uint64_t, graph->edge_count);
  for (uint32_t i = 0; i < graph->node_count; i++) {
    uint32_t node = graph->order[i];
    uint64_t weight = node_weight(graph, weights, node);
    uint64_t all_odds = 0;
    for (uint32_t k = 0; k < pi_degree(&graph->out, node); k++)
      all_odds += graph->edges[pi_edge_at(&graph->out, node, k)].odds;
    for (uint32_t k = 0; k < pi_degree(&graph->out, node); k++) {
      uint32_t e = pi_edge_at(&graph->out, node, k);
      weights[e] = 1 + (all_odds ? weight * graph->edges[e].odds / all_odds : 0);
    }
  }
  return weights;
}

struct candidate {
  uint64_t weight;
  uint32_t edge;
};

static int heaviest_first(const void *left, const void *right) {
  const struct candidate *a = left;
  const struct candidate *b = right;
  if (a->weight != b->weight)
    return a->weight > b->weight ? -1 : 1;
  return (a->edge > b->edge) - (a->edge < b->edge);
}

static uint32_t find_root(uint32_t *parent, uint32_t node) {
  while (parent[node] != node) {
    parent[node] = parent[parent[node]];
    node = parent[node];
  }
  return node;
}

/* Kruskal. */
bool *pi_spanning_forest(struct pi_arena *arena, const struct pi_graph *graph,
                         const uint64_t *weights, bool closed) {
  struct candidate *candidates = PI_NEW(arena, struct candidate, graph->edge_count);
  size_t count = 0;
  for (uint32_t e = 0; e < graph->edge_count; e++)
    if (weights[e] != PI_OUT_OF_TREE)
      candidates[count++] = (struct candidate){weights[e], e};
  qsort(candidates, count, sizeof *candidates, heaviest_first);

  uint32_t *parent = PI_NEW(arena, uint32_t, graph->node_count);
  for (uint32_t n = 0; n < graph->node_count; n++)
    parent[n] = n;
  if (closed)
    parent[PI_EXIT_NODE] = PI_ENTRY_NODE;

  bool *in_forest = PI_NEW(arena, bool, graph->edge_count);
  for (size_t i = 0; i < count; i++) {
    const struct pi_edge *edge = &graph->edges[candidates[i].edge];
    uint32_t from = find_root(parent, edge->from);
    uint32_t to = find_root(parent, edge->to);
    in_forest[candidates[i].edge] = from != to;
    parent[to] = from;
  }
  return in_forest;
}
