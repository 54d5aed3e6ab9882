#include "common/graph/rows.h"

#include "common/graph/flow.h"

static uint64_t mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * PI_PATH_CACHE_MULTIPLIER;
  return hash ^ hash >> 29;
}

/* Lines count from the function's first, so that an edit above it changes nothing. Those in other
 * files do not count. */
static uint64_t hash_graph(const struct pi_graph *graph) {
  struct pi_place first = graph->nodes[PI_ENTRY_NODE].place;
  uint64_t hash = mix(0, graph->node_count);
  for (uint32_t n = 0; n < graph->node_count; n++) {
    struct pi_place place = graph->nodes[n].place;
    hash = mix(hash, place.source == first.source ? place.line - first.line : 0);
    hash = mix(hash, graph->nodes[n].is_loop);
  }
  for (uint32_t e = 0; e < graph->edge_count; e++)
    hash = mix(mix(mix(hash, graph->edges[e].from), graph->edges[e].to), graph->edges[e].kind);
  return hash;
}

static struct pi_node_row node_row(struct pi_arena *arena, const struct pi_node *node,
                                   const struct pi_source *sources) {
  uint32_t *lines = PI_NEW(arena, uint32_t, node->line_count), files = 0;
  struct pi_code_row *code = PI_NEW(arena, struct pi_code_row, node->line_count);
  for (uint32_t i = 0; i < node->line_count; i++) {
    if (i == 0 || node->lines[i].source != node->lines[i - 1].source)
      code[files++] = (struct pi_code_row){sources[node->lines[i].source].file, &lines[i], 0};
    lines[i] = node->lines[i].line;
    code[files - 1].line_count++;
  }
  return (struct pi_node_row){.kind = node->is_loop ? "loop" : "block",
                              .source_file = files ? code->source_file : "",
                              .line = node->place.line,
                              .code = code,
                              .code_count = files};
}

static void add_node_rows(struct pi_arena *arena, struct pi_graph_rows *rows,
                          const struct pi_graph *graph, const struct pi_source *sources) {
  rows->node_count = graph->node_count;
  rows->nodes = PI_NEW(arena, struct pi_node_row, graph->node_count);
  for (uint32_t n = 0; n < graph->node_count; n++)
    rows->nodes[n] = node_row(arena, &graph->nodes[n], sources);
  rows->nodes[PI_ENTRY_NODE].kind = "entry";
  rows->nodes[PI_EXIT_NODE].kind = "exit";
}

static void add_edge_rows(struct pi_arena *arena, struct pi_graph_rows *rows,
                          const struct pi_graph *graph, const int64_t *counts) {
  static const char *const kinds[] = {
      [PI_EDGE_NEXT] = "next",      [PI_EDGE_TRUE] = "true",
      [PI_EDGE_FALSE] = "false",    [PI_EDGE_CASE] = "case",
      [PI_EDGE_GOTO] = "goto",      [PI_EDGE_EXCEPTION] = "exception",
      [PI_EDGE_LEAVE] = "abnormal", [PI_EDGE_RESUME] = "abnormal",
  };
  rows->edge_count = graph->edge_count;
  rows->edges = PI_NEW(arena, struct pi_edge_row, graph->edge_count);
  for (uint32_t e = 0; e < graph->edge_count; e++) {
    const struct pi_edge *edge = &graph->edges[e];
    rows->clamped |= counts[e] < 0;
    uint64_t count = counts[e] < 0 ? 0 : (uint64_t)counts[e];
    if (edge->to != PI_EXIT_NODE)
      rows->nodes[edge->to].count += count;
    if (edge->from == PI_ENTRY_NODE && edge->kind != PI_EDGE_RESUME)
      rows->nodes[PI_ENTRY_NODE].count = rows->nodes[PI_EXIT_NODE].count = count;
    bool is_outcome = edge->kind == PI_EDGE_TRUE || edge->kind == PI_EDGE_FALSE;
    const char *label = edge->label ? edge->label : is_outcome ? kinds[edge->kind] : "";
    bool is_listed =
        edge->kind != PI_EDGE_LEAVE || count || pi_degree(&graph->out, edge->from) == 1;
    rows->edges[e] =
        (struct pi_edge_row){edge->from, edge->to, kinds[edge->kind], label, count, is_listed};
  }
}

struct pi_graph_rows pi_graph_rows(struct pi_arena *arena, const unsigned char *encoding,
                                   const struct pi_source *sources,
                                   const struct pi_graph_counts *counts) {
  struct pi_graph_description description = pi_graph_decode(arena, encoding);
  const struct pi_graph *graph = &description.graph;
  struct pi_graph_rows rows = {.hash = hash_graph(graph),
                               .has_edge_counts = description.layout.counts_edges,
                               .segmented = description.layout.numbering.segmented};
  add_node_rows(arena, &rows, graph, sources);
  if (rows.has_edge_counts)
    add_edge_rows(
        arena, &rows, graph,
        pi_derive_edge_counts(arena, graph, counts->counters + description.first_counter));
  if (description.layout.store != PI_PATHS_NOT_KEPT)
    rows.paths = pi_path_rows(arena, &description, counts);
  rows.clamped |= rows.paths.clamped;
  return rows;
}
