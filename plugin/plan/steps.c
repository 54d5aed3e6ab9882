#include "plugin/plan/steps.h"

#include "common/profile.h"
#include "plugin/plan/counters.h"
#include "plugin/plan/tree.h"

enum {
  MOST_NODES_IN_SHORT_ROUND = 4,
  MOST_EDGES_TO_TESTED_HEAD = 4, /* with more, no one round is likely to repeat */
};

static bool *choose_path_tree(struct pi_arena *arena, const struct pi_probes *probes,
                              uint64_t *weights) {
  const struct pi_graph *graph = probes->graph;
  const uint32_t *loop_of = probes->layout.loop_of;
  for (uint32_t e = 0; e < graph->edge_count; e++) {
    const struct pi_edge *edge = &graph->edges[e];
    if (probes->layout.numbering.edges[e].boundary != PI_INSIDE_PATH)
      weights[e] = PI_OUT_OF_TREE;
    else if (loop_of[edge->from] != PI_NONE && loop_of[edge->from] == loop_of[edge->to])
      weights[e] = PI_FIRST_IN_TREE; /* `path` must not change inside a tight loop */
  }
  return pi_spanning_forest(arena, graph, weights, false);
}

/* Makes the constants of the two ends of each tree edge differ by the edge's value. */
static uint64_t *spread_constants(struct pi_arena *arena, const struct pi_probes *probes,
                                  bool *in_tree) {
  const struct pi_graph *graph = probes->graph;
  uint64_t *constants = PI_NEW(arena, uint64_t, graph->node_count);
  uint32_t *stack = PI_NEW(arena, uint32_t, graph->node_count);
  for (uint32_t root = 0; root < graph->node_count; root++) {
    stack[0] = root;
    for (uint32_t depth = 1; depth;) {
      uint32_t node = stack[--depth];
      uint32_t outgoing = pi_degree(&graph->out, node);
      for (uint32_t k = 0; k < outgoing + pi_degree(&graph->in, node); k++) {
        bool forward = k < outgoing;
        uint32_t e =
            forward ? pi_edge_at(&graph->out, node, k) : pi_edge_at(&graph->in, node, k - outgoing);
        if (!in_tree[e])
          continue;
        in_tree[e] = false;
        uint64_t value = probes->layout.numbering.edges[e].value;
        uint32_t other = forward ? graph->edges[e].to : graph->edges[e].from;
        constants[other] = constants[node] + (forward ? value : -value);
        stack[depth++] = other;
      }
    }
  }
  return constants;
}

static uint32_t *find_shortest_ways(struct pi_arena *arena, const struct pi_graph *graph) {
  uint32_t *way = PI_NEW(arena, uint32_t, graph->node_count);
  uint32_t *length = PI_NEW(arena, uint32_t, graph->node_count);
  for (uint32_t i = 0; i < graph->node_count; i++) {
    uint32_t node = graph->order[i];
    way[node] = PI_NONE;
    for (uint32_t k = 0; k < pi_degree(&graph->in, node); k++) {
      uint32_t e = pi_edge_at(&graph->in, node, k);
      uint32_t through = length[graph->edges[e].from] + 1;
      if (!graph->edges[e].goes_back && (way[node] == PI_NONE || through < length[node])) {
        way[node] = e;
        length[node] = through;
      }
    }
  }
  return way;
}

/* The one edge that can be taken from the node, or PI_NONE. */
static uint32_t only_way_on(const struct pi_graph *graph, uint32_t node) {
  uint32_t found = PI_NONE, count = 0;
  for (uint32_t e = graph->out.first[node]; e < graph->out.first[node + 1]; e++)
    if (!graph->edges[e].never) {
      found = e;
      count++;
    }
  return count == 1 && graph->edges[found].kind != PI_EDGE_LEAVE ? found : PI_NONE;
}

static void settle_paths_early(struct pi_arena *arena, struct pi_probes *probes) {
  const struct pi_graph *graph = probes->graph;
  const struct pi_numbering *numbering = &probes->layout.numbering;
  if (probes->layout.store != PI_PATHS_IN_ARRAY || numbering->start_count > 1)
    return;
  bool *settled = PI_NEW(arena, bool, graph->node_count);
  uint64_t *part = PI_NEW(arena, uint64_t, graph->node_count);
  settled[PI_EXIT_NODE] = true;
  for (uint32_t i = graph->node_count; i-- > 0;) {
    uint32_t node = graph->order[i], e = only_way_on(graph, node);
    if (node != PI_ENTRY_NODE && e != PI_NONE && settled[graph->edges[e].to]) {
      settled[node] = true;
      part[node] = numbering->edges[e].value + part[graph->edges[e].to];
    }
  }
  for (uint32_t i = 0; i < graph->node_count; i++) {
    uint32_t node = graph->order[i], ways_in = pi_degree(&graph->in, node);
    if (settled[node] || !ways_in)
      continue;
    if (ways_in > 1)
      return;
    uint32_t e = pi_edge_at(&graph->in, node, 0);
    part[node] = part[graph->edges[e].from] + numbering->edges[e].value;
  }
  probes->settled = settled;
  probes->fixed_part = part;
}

struct pi_probes pi_plan_probes(struct pi_arena *arena, struct pi_graph *graph, uint32_t profile) {
  uint64_t *weights = pi_guess_weights(arena, graph);
  struct pi_probes probes = {.graph = graph,
                             .profile = profile,
                             .layout = pi_lay_out_counters(arena, graph, weights, profile),
                             .edge_counter = PI_NEW(arena, uint32_t, graph->edge_count),
                             .shortest_way = find_shortest_ways(arena, graph)};
  settle_paths_early(arena, &probes);
  for (uint32_t e = 0, next = 0; e < graph->edge_count; e++)
    probes.edge_counter[e] = graph->edges[e].counted ? next++ : PI_NONE;
  if (profile & PI_PROFILE_PATH)
    probes.node_constant =
        spread_constants(arena, &probes, choose_path_tree(arena, &probes, weights));
  return probes;
}

static struct pi_step *add_step(struct pi_steps *steps, enum pi_step_kind kind, uint64_t operand) {
  steps->steps[steps->count] = (struct pi_step){.kind = kind, .operand = operand};
  return &steps->steps[steps->count++];
}

/* What has to be added to `path` to get the number of the path up to and including the edge. */
static uint64_t number_offset(const struct pi_probes *probes, uint32_t e) {
  return probes->node_constant[probes->graph->edges[e].from] +
         probes->layout.numbering.edges[e].value;
}

static uint64_t restart_value(const struct pi_probes *probes, uint32_t e) {
  const struct pi_numbering *numbering = &probes->layout.numbering;
  const struct pi_path_start *start = &numbering->starts[numbering->edges[e].next_start];
  return start->value - probes->node_constant[start->node];
}

/* Whether the shortest round that ends in `back_edge` is so short that it would wait for the last
 * round's increment, if that went through an index. Sets the value that `path` has at its end. */
static bool has_short_round(const struct pi_probes *probes, uint32_t back_edge, uint64_t *path) {
  const struct pi_graph *graph = probes->graph;
  uint32_t node = graph->edges[back_edge].from, head = graph->edges[back_edge].to;
  if (pi_degree(&graph->in, head) > MOST_EDGES_TO_TESTED_HEAD)
    return false;
  *path =
      restart_value(probes, back_edge) + probes->node_constant[head] - probes->node_constant[node];
  for (uint32_t nodes = 1; pi_leaving_edge(graph, node) == PI_NONE; nodes++) {
    if (node == head)
      return true;
    uint32_t e = probes->shortest_way[node];
    if (e == PI_NONE || nodes == MOST_NODES_IN_SHORT_ROUND)
      break;
    *path += probes->layout.numbering.edges[e].value;
    node = graph->edges[e].from;
  }
  return false;
}

static void add_path_end(struct pi_steps *steps, const struct pi_probes *probes, uint32_t e) {
  uint64_t usual = 0;
  bool tests = probes->layout.store == PI_PATHS_IN_ARRAY && probes->graph->edges[e].goes_back &&
               has_short_round(probes, e, &usual);
  add_step(steps, tests ? PI_STEP_END_ROUND : PI_STEP_END_PATH, number_offset(probes, e))->value =
      usual;
}

static void add_path_steps(struct pi_steps *steps, const struct pi_probes *probes, uint32_t e) {
  uint64_t offset = number_offset(probes, e);
  uint64_t increment = offset - probes->node_constant[probes->graph->edges[e].to];
  switch (probes->layout.numbering.edges[e].boundary) {
  case PI_INSIDE_PATH:
    if (increment)
      add_step(steps, PI_STEP_ADD_PATH, increment);
    return;
  case PI_AT_CALL:
    add_step(steps, PI_STEP_RETURN, offset);
    return;
  case PI_AT_JUMP:
    if (probes->layout.store == PI_PATHS_MEASURED)
      add_step(steps, PI_STEP_RESUME, 0);
    break;
  default:
    add_path_end(steps, probes, e);
  }
  add_step(steps, PI_STEP_SET_PATH, restart_value(probes, e));
}

static void add_loop_exit(struct pi_steps *steps, const struct pi_probes *probes,
                          const struct pi_tight_loop *loop) {
  struct pi_step *step =
      add_step(steps, PI_STEP_LEAVE_LOOP, number_offset(probes, loop->back_edge));
  step->counter = loop->counter;
  step->value = restart_value(probes, loop->back_edge);
}

struct pi_steps pi_edge_steps(const struct pi_probes *probes, uint32_t e) {
  struct pi_steps steps = {0};
  const struct pi_edge *edge = &probes->graph->edges[e];
  if (edge->counted)
    add_step(&steps, PI_STEP_COUNT, probes->edge_counter[e]);
  if (!(probes->profile & PI_PROFILE_PATH) || edge->never || edge->kind == PI_EDGE_LEAVE)
    return steps;

  if (probes->settled && probes->settled[edge->to]) {
    if (!probes->settled[edge->from])
      add_step(&steps, PI_STEP_COUNT,
               probes->layout.first_path_counter + probes->fixed_part[edge->from] +
                   probes->layout.numbering.edges[e].value + probes->fixed_part[edge->to]);
    return steps;
  }
  uint32_t left = probes->layout.loop_of[edge->from];
  uint32_t entered = probes->layout.loop_of[edge->to];
  if (left != PI_NONE && left == entered) {
    if (edge->goes_back)
      add_step(&steps, PI_STEP_ROUND, 0);
    return steps;
  }
  if (left != PI_NONE)
    add_loop_exit(&steps, probes, &probes->layout.loops[left]);
  add_path_steps(&steps, probes, e);
  if (entered != PI_NONE)
    add_step(&steps, PI_STEP_ENTER_LOOP, 0);
  return steps;
}

uint32_t pi_first_node(const struct pi_graph *graph) {
  uint32_t node = graph->edges[pi_edge_at(&graph->out, PI_ENTRY_NODE, 0)].to;
  return pi_degree(&graph->in, node) == 1 ? node : PI_ENTRY_NODE;
}

struct pi_steps pi_node_steps(const struct pi_probes *probes, uint32_t node) {
  struct pi_steps steps = {0};
  bool measures_nodes = (probes->profile & PI_PROFILE_NODE) && !(probes->profile & PI_COUNT_ONLY);
  if (measures_nodes && node > PI_EXIT_NODE && !probes->graph->nodes[node].impossible &&
      node != pi_first_node(probes->graph))
    add_step(&steps, PI_STEP_START_NODE, node);
  if (!(probes->profile & PI_PROFILE_PATH))
    return steps;
  if (node == PI_ENTRY_NODE)
    add_step(&steps, PI_STEP_SET_PATH, -probes->node_constant[node]);
  uint32_t leaving = pi_leaving_edge(probes->graph, node);
  if (leaving != PI_NONE)
    add_step(&steps, PI_STEP_MAY_LEAVE, number_offset(probes, leaving));
  return steps;
}
