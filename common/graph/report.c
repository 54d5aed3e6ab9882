#include "common/graph/report.h"

#include "common/graph/encoding.h"
#include "common/graph/flow.h"
#include "common/graph/path_rows.h"

static uint64_t mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * PI_PATH_CACHE_MULTIPLIER;
  return hash ^ hash >> 29;
}

/* Lines count from the function's first, so that an edit above it changes nothing. */
static uint64_t hash_graph(const struct pi_graph *graph) {
  uint64_t hash = mix(0, graph->node_count);
  for (uint32_t n = 0; n < graph->node_count; n++) {
    hash = mix(hash, graph->nodes[n].line - graph->nodes[PI_ENTRY_NODE].line);
    hash = mix(hash, graph->nodes[n].is_loop);
  }
  for (uint32_t e = 0; e < graph->edge_count; e++)
    hash = mix(mix(mix(hash, graph->edges[e].from), graph->edges[e].to), graph->edges[e].kind);
  return hash;
}

static void add_node_rows(struct pi_arena *arena, struct pi_graph_report *report,
                          const struct pi_graph *graph) {
  report->node_count = graph->node_count;
  report->nodes = PI_NEW(arena, struct pi_node_row, graph->node_count);
  for (uint32_t n = 0; n < graph->node_count; n++)
    report->nodes[n] = (struct pi_node_row){.kind = graph->nodes[n].is_loop ? "loop" : "block",
                                            .line = graph->nodes[n].line};
  report->nodes[PI_ENTRY_NODE].kind = "entry";
  report->nodes[PI_EXIT_NODE].kind = "exit";
}

static void add_edge_rows(struct pi_arena *arena, struct pi_graph_report *report,
                          const struct pi_graph *graph, const int64_t *counts) {
  static const char *const kinds[] = {
      [PI_EDGE_NEXT] = "next",      [PI_EDGE_TRUE] = "true",
      [PI_EDGE_FALSE] = "false",    [PI_EDGE_CASE] = "case",
      [PI_EDGE_GOTO] = "goto",      [PI_EDGE_EXCEPTION] = "exception",
      [PI_EDGE_LEAVE] = "abnormal", [PI_EDGE_RESUME] = "abnormal",
  };
  report->edges = PI_NEW(arena, struct pi_edge_row, graph->edge_count);
  for (uint32_t e = 0; e < graph->edge_count; e++) {
    const struct pi_edge *edge = &graph->edges[e];
    report->clamped |= counts[e] < 0;
    uint64_t count = counts[e] < 0 ? 0 : (uint64_t)counts[e];
    if (edge->to != PI_EXIT_NODE)
      report->nodes[edge->to].count += count;
    if (edge->from == PI_ENTRY_NODE && edge->kind != PI_EDGE_RESUME)
      report->nodes[PI_ENTRY_NODE].count = report->nodes[PI_EXIT_NODE].count = count;
    /* Any call might not return. Listing them all would bury the function's own edges. */
    if (edge->kind != PI_EDGE_LEAVE || count || pi_degree(&graph->out, edge->from) == 1)
      report->edges[report->edge_count++] =
          (struct pi_edge_row){edge->from, edge->to, kinds[edge->kind], count};
  }
}

struct pi_graph_report pi_graph_report(struct pi_arena *arena, const unsigned char *encoding,
                                       const struct pi_graph_counts *counts) {
  struct pi_graph_header header = pi_graph_decode_header(&encoding);
  struct pi_graph graph = pi_graph_decode(arena, &header, encoding);
  struct pi_layout layout = pi_lay_out_counters(arena, &graph, header.profile);
  const uint64_t *counters = layout.counter_count ? counts->counters + header.first_counter : NULL;

  struct pi_graph_report report = {.hash = hash_graph(&graph),
                                   .has_edge_counts = pi_counts_edges(header.profile),
                                   .segmented = layout.numbering.segmented};
  add_node_rows(arena, &report, &graph);
  if (report.has_edge_counts)
    add_edge_rows(arena, &report, &graph, pi_derive_edge_counts(arena, &graph, counters));
  if (layout.store != PI_PATHS_NOT_KEPT)
    pi_add_path_rows(arena, &report, &graph, &layout, counters, counts);
  return report;
}

struct pi_counter_range pi_graph_path_cache(const unsigned char *encoding) {
  uint32_t cache = pi_graph_decode_header(&encoding).cache;
  if (cache == PI_NONE)
    return (struct pi_counter_range){0, 0};
  return (struct pi_counter_range){cache, PI_PATH_CACHE_WORDS};
}
