#include "plugin/plan/shape.h"

#include "plugin/plan/index.h"

#include <string.h>

static uint32_t *new_unset(struct pi_arena *arena, size_t count) {
  return memset(PI_NEW(arena, uint32_t, count), 0xff, count * sizeof(uint32_t));
}

/* For each node, the first node of its strongly connected component (Kosaraju). */
static uint32_t *find_heads(struct pi_arena *arena, const struct pi_graph *graph) {
  uint32_t *head = new_unset(arena, graph->node_count);
  uint32_t *stack = PI_NEW(arena, uint32_t, graph->node_count);
  for (uint32_t i = 0; i < graph->node_count; i++) {
    uint32_t root = graph->order[i];
    if (head[root] != PI_NONE)
      continue;
    head[root] = stack[0] = root;
    for (uint32_t depth = 1; depth;) {
      uint32_t node = stack[--depth];
      for (uint32_t k = 0; k < pi_degree(&graph->in, node); k++) {
        uint32_t from = graph->edges[pi_edge_at(&graph->in, node, k)].from;
        if (head[from] == PI_NONE) {
          head[from] = root;
          stack[depth++] = from;
        }
      }
    }
  }
  return head;
}

static void add_nodes(struct pi_shape *shape, const struct pi_graph *source, const uint32_t *head,
                      bool collapse_loops) {
  struct pi_graph *graph = &shape->graph;
  for (uint32_t n = 0; n < source->node_count; n++) {
    uint32_t leader = collapse_loops ? head[n] : n;
    if (shape->node_of[leader] == PI_NONE) {
      shape->node_of[leader] = graph->node_count;
      graph->nodes[graph->node_count++] = source->nodes[leader];
    }
    shape->node_of[n] = shape->node_of[leader];
    struct pi_node *node = &graph->nodes[shape->node_of[n]];
    if (source->nodes[n].calls > node->calls)
      node->calls = source->nodes[n].calls;
  }
}

/* A component that no edge leaves can only be left by a call, a signal or the end of the run. */
static void open_dead_ends(struct pi_arena *arena, struct pi_shape *shape,
                           const struct pi_graph *source, const uint32_t *head) {
  bool *has_way_out = PI_NEW(arena, bool, source->node_count);
  for (uint32_t e = 0; e < source->edge_count; e++)
    if (head[source->edges[e].from] != head[source->edges[e].to])
      has_way_out[head[source->edges[e].from]] = true;
  for (uint32_t n = 0; n < source->node_count; n++)
    if (n != PI_EXIT_NODE && head[n] == n && !has_way_out[n])
      shape->graph.nodes[shape->node_of[n]].calls = PI_CALLS_MAY_LEAVE;
}

/* The source's edges between the new nodes. */
static struct pi_graph project(struct pi_arena *arena, const struct pi_shape *shape,
                               const struct pi_graph *source) {
  struct pi_graph result = shape->graph;
  result.edge_count = source->edge_count;
  result.edges = pi_arena_copy(arena, source->edges, source->edge_count * sizeof *source->edges);
  for (uint32_t e = 0; e < result.edge_count; e++) {
    result.edges[e].from = shape->node_of[result.edges[e].from];
    result.edges[e].to = shape->node_of[result.edges[e].to];
  }
  pi_graph_index(arena, &result);
  return result;
}

/* `latest` holds the last edge added to each node: an ordinary one, then a PI_EDGE_RESUME. */
static uint32_t add_edge(struct pi_graph *graph, struct pi_edge edge, uint32_t *latest) {
  uint32_t *twin = &latest[(size_t)edge.to * 2 + (edge.kind == PI_EDGE_RESUME)];
  if (*twin == PI_NONE || graph->edges[*twin].from != edge.from) {
    *twin = graph->edge_count++;
    edge.never = graph->nodes[edge.to].impossible;
    graph->edges[*twin] = edge;
  }
  return *twin;
}

static void add_edges(struct pi_arena *arena, struct pi_shape *shape,
                      const struct pi_graph *projected, bool collapse_loops) {
  struct pi_graph *graph = &shape->graph;
  uint32_t *latest = new_unset(arena, (size_t)graph->node_count * 2);
  for (uint32_t n = 0; n < graph->node_count; n++) {
    struct pi_node *node = &graph->nodes[n];
    for (uint32_t k = 0; k < pi_degree(&projected->out, n); k++) {
      uint32_t e = pi_edge_at(&projected->out, n, k);
      if (collapse_loops && projected->edges[e].to == n)
        node->is_loop = true;
      else
        shape->edge_of[e] = add_edge(graph, projected->edges[e], latest);
    }
    if (node->calls != PI_NO_CALLS)
      graph->edges[graph->edge_count++] =
          (struct pi_edge){.from = n,
                           .to = PI_EXIT_NODE,
                           .kind = PI_EDGE_LEAVE,
                           .never = node->calls == PI_CALLS_RETURN || node->impossible};
  }
}

struct pi_shape pi_shape_graph(struct pi_arena *arena, const struct pi_graph *source,
                               bool collapse_loops) {
  struct pi_shape shape = {
      .graph.nodes = PI_NEW(arena, struct pi_node, source->node_count),
      .graph.edges = PI_NEW(arena, struct pi_edge, source->edge_count + source->node_count),
      .node_of = new_unset(arena, source->node_count),
      .edge_of = new_unset(arena, source->edge_count),
  };
  const uint32_t *head = find_heads(arena, source);
  add_nodes(&shape, source, head, collapse_loops);
  open_dead_ends(arena, &shape, source, head);
  struct pi_graph projected = project(arena, &shape, source);
  add_edges(arena, &shape, &projected, collapse_loops);
  pi_graph_index(arena, &shape.graph);
  return shape;
}
