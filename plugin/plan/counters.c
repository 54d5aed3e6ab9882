#include "plugin/plan/counters.h"

#include "common/profile.h"
#include "plugin/plan/numbering.h"
#include "plugin/plan/tree.h"

/* Only the edges off a spanning tree need counters; see common/graph/flow.h. */
static void choose_counted_edges(struct pi_arena *arena, struct pi_graph *graph,
                                 const uint64_t *weights) {
  uint64_t *priorities = pi_arena_copy(arena, weights, graph->edge_count * sizeof *weights);
  for (uint32_t e = 0; e < graph->edge_count; e++) {
    if (graph->edges[e].never)
      priorities[e] = PI_OUT_OF_TREE;
    else if (graph->edges[e].kind == PI_EDGE_LEAVE)
      priorities[e] = PI_FIRST_IN_TREE; /* they form a star, so all of them fit */
  }
  const bool *in_tree = pi_spanning_forest(arena, graph, priorities, true);
  for (uint32_t e = 0; e < graph->edge_count; e++)
    graph->edges[e].counted = !in_tree[e] && !graph->edges[e].never;
}

static uint32_t count_back_edges(const struct pi_graph *graph, uint32_t node) {
  uint32_t count = 0;
  for (uint32_t k = 0; k < pi_degree(&graph->in, node); k++)
    count += graph->edges[pi_edge_at(&graph->in, node, k)].goes_back;
  return count;
}

/* Walks from the loop's end to its head, and sets `round` if the loop is tight. An endless loop
 * is not: its head has a leaving edge. */
static bool is_tight(const struct pi_graph *graph, const struct pi_numbering *numbering,
                     uint32_t back_edge, uint64_t *round) {
  uint32_t head = graph->edges[back_edge].to;
  *round = numbering->starts[numbering->edges[back_edge].next_start].value;
  for (uint32_t e = back_edge;;) {
    uint32_t node = graph->edges[e].from;
    *round += numbering->edges[e].value;
    if (graph->nodes[node].polls || pi_leaving_edge(graph, node) != PI_NONE)
      return false;
    if (node == head)
      return true;
    if (pi_degree(&graph->in, node) != 1)
      return false;
    e = pi_edge_at(&graph->in, node, 0);
    if (numbering->edges[e].boundary != PI_INSIDE_PATH)
      return false;
  }
}

static void add_tight_loop(struct pi_layout *layout, const struct pi_graph *graph,
                           uint32_t back_edge, uint64_t round) {
  uint32_t counter = layout->store == PI_PATHS_IN_ARRAY
                         ? layout->first_path_counter + (uint32_t)round
                         : layout->counter_count++;
  uint32_t node = graph->edges[back_edge].from;
  for (; node != graph->edges[back_edge].to;
       node = graph->edges[pi_edge_at(&graph->in, node, 0)].from)
    layout->loop_of[node] = layout->loop_count;
  layout->loop_of[node] = layout->loop_count;
  layout->loops[layout->loop_count++] = (struct pi_tight_loop){round, back_edge, counter};
}

static void find_tight_loops(struct pi_arena *arena, struct pi_layout *layout,
                             const struct pi_graph *graph) {
  layout->loops = PI_NEW(arena, struct pi_tight_loop, graph->node_count);
  for (uint32_t head = 0; head < graph->node_count; head++) {
    if (count_back_edges(graph, head) != 1)
      continue;
    for (uint32_t k = 0; k < pi_degree(&graph->in, head); k++) {
      uint32_t e = pi_edge_at(&graph->in, head, k);
      uint64_t round = 0;
      if (graph->edges[e].goes_back && is_tight(graph, &layout->numbering, e, &round))
        add_tight_loop(layout, graph, e, round);
    }
  }
}

struct pi_layout pi_lay_out_counters(struct pi_arena *arena, struct pi_graph *graph,
                                     const uint64_t *weights, uint32_t profile) {
  struct pi_layout layout = {.loop_of = PI_NEW(arena, uint32_t, graph->node_count)};
  layout.counts_edges =
      (profile & PI_PROFILE_EDGE) || ((profile & PI_PROFILE_NODE) && (profile & PI_COUNT_ONLY));
  if (layout.counts_edges)
    choose_counted_edges(arena, graph, weights);
  for (uint32_t n = 0; n < graph->node_count; n++)
    layout.loop_of[n] = PI_NONE;
  for (uint32_t e = 0; e < graph->edge_count; e++)
    layout.counter_count += graph->edges[e].counted;
  layout.first_path_counter = layout.counter_count;
  if (!(profile & PI_PROFILE_PATH))
    return layout;

  layout.numbering = pi_number_paths(arena, graph, PI_PATH_NUMBER_LIMIT);
  if (!(profile & PI_COUNT_ONLY)) {
    layout.store = PI_PATHS_MEASURED;
    return layout;
  }
  bool few = layout.numbering.path_count <= PI_PATH_ARRAY_LIMIT;
  layout.store = few ? PI_PATHS_IN_ARRAY : PI_PATHS_IN_CACHE;
  layout.counter_count += few ? (uint32_t)layout.numbering.path_count : PI_PATH_CACHE_WORDS;
  find_tight_loops(arena, &layout, graph);
  return layout;
}
