#include "runtime/snapshot/graphs.h"

#include "runtime/base/message.h"
#include "runtime/base/sort.h"

#include <string.h>

enum {
  FIRST_BLOCK = 2, /* after the entry and the exit */
};

/* What one site has in the snapshot. Owner: the site. */
struct site_counts {
  struct pi_entry entry;
  uint64_t calls;
  struct pi_path_count *paths;
  size_t path_count;
};

struct collector {
  struct pi_snapshot *snapshot;
  struct pi_arena *arena;
  struct pi_table sites, graphs;
  struct pi_table files, hashes; /* of pi_named; a hash's owner is its file */
  struct pi_graphs result;
};

static struct site_counts *counts_of(struct collector *collector, const void *site) {
  return pi_table_get(&collector->sites, collector->arena, site, 0, sizeof(struct site_counts));
}

static bool is_path(uint64_t key) {
  return key < PI_DISTINCT_PATHS_KEY;
}

static void group_by_site(struct collector *collector) {
  PI_FOR_EACH(const struct pi_site_row, row, &collector->snapshot->sites) {
    if (((const struct pi_site *)row->entry.owner)->timed_pieces &&
        row->entry.key != PI_UNKNOWN_THREAD)
      counts_of(collector, row->entry.owner)->calls += row->sums.calls;
  }
  PI_FOR_EACH(const struct pi_piece_row, row, &collector->snapshot->pieces) {
    counts_of(collector, row->entry.owner)->path_count += is_path(row->entry.key);
  }
  PI_FOR_EACH(struct site_counts, counts, &collector->sites) {
    counts->paths = PI_NEW(collector->arena, struct pi_path_count, counts->path_count);
    counts->path_count = 0;
  }
  PI_FOR_EACH(const struct pi_piece_row, row, &collector->snapshot->pieces) {
    struct site_counts *counts = counts_of(collector, row->entry.owner);
    if (is_path(row->entry.key) && (int64_t)row->sums.calls > 0) /* a pause subtracts */
      counts->paths[counts->path_count++] = (struct pi_path_count){row->entry.key, row->sums.calls};
  }
}

static const struct pi_sums *piece_of(const struct collector *collector, const struct pi_site *site,
                                      uint64_t key) {
  static const struct pi_sums nothing;
  const struct pi_piece_row *row = pi_table_find(&collector->snapshot->pieces, site, key);
  return row ? &row->sums : &nothing;
}

static const struct pi_node_row *copy_nodes(struct pi_arena *arena,
                                            const struct pi_graph_rows *rows) {
  struct pi_node_row *nodes = pi_arena_copy(arena, rows->nodes, rows->node_count * sizeof *nodes);
  for (struct pi_node_row *node = nodes; node < nodes + rows->node_count; node++) {
    struct pi_code_row *code = pi_arena_copy(arena, node->code, node->code_count * sizeof *code);
    for (uint32_t i = 0; i < node->code_count; i++)
      code[i].lines = pi_arena_copy(arena, code[i].lines, code[i].line_count * sizeof(uint32_t));
    node->code = code;
  }
  return nodes;
}

static struct pi_graph_sum *graph_of(struct collector *collector, const struct pi_site *site,
                                     const struct pi_graph_rows *rows) {
  struct pi_graph_sum *graph =
      pi_table_get(&collector->graphs, collector->arena, site->function, rows->hash, sizeof *graph);
  if (!graph->nodes) {
    graph->node_count = rows->node_count;
    graph->nodes = copy_nodes(collector->arena, rows);
    graph->node_sums = PI_NEW(collector->arena, struct pi_sums, rows->node_count);
    graph->paths = (struct pi_table)PI_EMPTY_TABLE;
  }
  return graph;
}

static void add_nodes(struct collector *collector, struct pi_graph_sum *graph,
                      const struct pi_site *site, const struct pi_graph_rows *rows) {
  for (size_t node = 0; node < graph->node_count; node++) {
    struct pi_sums sums = {0}; /* the entry and the exit hold no code */
    if (node >= FIRST_BLOCK)
      sums = *piece_of(collector, site, PI_NODE_KEY + node);
    if (rows->has_edge_counts)
      sums.calls = rows->nodes[node].count;
    else if (node < FIRST_BLOCK)
      sums.calls = counts_of(collector, site)->calls;
    pi_sums_add(&graph->node_sums[node], collector->arena, &sums);
    collector->result.reached |= sums.calls != 0;
  }
}

static void add_edges(struct collector *collector, struct pi_graph_sum *graph,
                      const struct pi_graph_rows *rows) {
  if (!graph->edges)
    graph->edges = PI_NEW(collector->arena, struct pi_edge_row, rows->edge_count);
  graph->edge_count = rows->edge_count;
  for (size_t i = 0; i < rows->edge_count; i++) {
    struct pi_edge_row sum = rows->edges[i];
    sum.count += graph->edges[i].count;
    sum.is_listed |= graph->edges[i].is_listed;
    graph->edges[i] = sum;
    collector->result.reached |= sum.count != 0;
  }
}

static void add_paths(struct collector *collector, struct pi_graph_sum *graph,
                      const struct pi_site *site, const struct pi_graph_rows *rows) {
  struct pi_arena *arena = collector->arena;
  for (size_t i = 0; i < rows->paths.count; i++) {
    const struct pi_path_row *row = &rows->paths.rows[i];
    struct pi_path_sum *path = pi_table_get(&graph->paths, arena, graph, row->key, sizeof *path);
    if (!path->row.nodes) {
      path->row = *row;
      path->row.nodes = pi_arena_copy(arena, row->nodes, row->node_count * sizeof *row->nodes);
    }
    struct pi_sums sums = *piece_of(collector, site, row->key);
    sums.calls = row->count;
    pi_sums_add(&path->sums, arena, &sums);
    collector->result.reached = true;
  }
  pi_sums_add(&graph->other_paths, arena, piece_of(collector, site, PI_OTHER_PATHS_KEY));
}

static void add_site(struct collector *collector, const struct pi_site *site,
                     const struct pi_source *sources, const uint64_t *counters) {
  const struct site_counts *site_counts = counts_of(collector, site);
  struct pi_graph_counts counts = {
      .counters = counters,
      .paths = site_counts->paths,
      .path_count = site_counts->path_count,
      .paths_overflowed = pi_table_find(&collector->snapshot->pieces, site, PI_OTHER_PATHS_KEY),
  };
  struct pi_graph_rows rows =
      pi_graph_rows(&collector->snapshot->scratch, site->description.graph, sources, &counts);
  struct pi_graph_sum *graph = graph_of(collector, site, &rows);
  unsigned profile = site->description.profile;
  if (profile & PI_PROFILE_EDGE)
    profile |= PI_PROFILE_NODE; /* their counts follow from the edges' */
  graph->profile |= profile;
  collector->result.profiles |= profile;
  if (profile & PI_PROFILE_NODE)
    add_nodes(collector, graph, site, &rows);
  if (profile & PI_PROFILE_EDGE)
    add_edges(collector, graph, &rows);
  if (profile & PI_PROFILE_PATH)
    add_paths(collector, graph, site, &rows);
  if (rows.segmented && rows.paths.count)
    pi_note("%s has more paths than can be numbered, so they are cut into segments",
            site->description.name);
  if (pi_clamped(rows.clamped, PI_CLAMP_COUNT))
    pi_note("some counts lag a little, because a function was left or entered in mid-block");
}

/* Returns the unit's own list. */
static const struct pi_source *add_sources(struct collector *collector,
                                           const struct pi_unit_record *unit) {
  struct pi_arena *arena = collector->arena;
  const struct pi_site_description *first = &unit->sites->description;
  struct pi_source *sources = PI_NEW(arena, struct pi_source, pi_site_sources(first, NULL));
  for (size_t i = 0, count = pi_site_sources(first, sources); i < count; i++) {
    const struct pi_named *file =
        pi_table_get_named(&collector->files, arena, collector, sources[i].file, sizeof *file);
    pi_table_get_named(&collector->hashes, arena, file, sources[i].hash, sizeof *file);
  }
  return sources;
}

static struct pi_source source_of(const struct pi_named *hash) {
  return (struct pi_source){((const struct pi_named *)hash->entry.owner)->text, hash->text};
}

static bool source_comes_first(const void *one, const void *other) {
  return strcmp(source_of(one).file, source_of(other).file) < 0;
}

static void list_sources(struct collector *collector) {
  void **hashes = pi_sorted_entries(&collector->hashes, collector->arena, source_comes_first);
  struct pi_source *sources = PI_NEW(collector->arena, struct pi_source, collector->hashes.count);
  for (size_t i = 0; i < collector->hashes.count; i++)
    sources[i] = source_of(hashes[i]);
  collector->result.sources = sources;
  collector->result.source_count = collector->hashes.count;
}

static void add_unit(struct collector *collector, const struct pi_unit_record *unit) {
  struct pi_snapshot *snapshot = collector->snapshot;
  const struct pi_unit_counts *counts = pi_table_find(&snapshot->inline_sums.units, unit, 0);
  const uint64_t *counters =
      counts ? counts->counters : PI_NEW(collector->arena, uint64_t, unit->counter_count);
  const struct pi_source *sources = unit->site_count ? add_sources(collector, unit) : NULL;
  for (const struct pi_site *site = unit->sites; site < unit->sites + unit->site_count; site++) {
    if (site->description.graph_size && !site->off)
      add_site(collector, site, sources, counters);
    pi_arena_empty(&snapshot->scratch);
  }
}

static const struct pi_site_description *place_of(const void *graph) {
  return ((const struct pi_function *)((const struct pi_entry *)graph)->owner)->description;
}

static bool graph_comes_first(const void *one, const void *other) {
  const struct pi_site_description *place = place_of(one), *other_place = place_of(other);
  int order = place->file == other_place->file ? 0 : strcmp(place->file, other_place->file);
  return order ? order < 0 : place->line < other_place->line;
}

struct pi_graphs pi_collect_graphs(struct pi_snapshot *snapshot) {
  struct collector collector = {.snapshot = snapshot,
                                .arena = &snapshot->arena,
                                .sites = PI_EMPTY_TABLE,
                                .graphs = PI_EMPTY_TABLE,
                                .files = PI_EMPTY_TABLE,
                                .hashes = PI_EMPTY_TABLE};
  group_by_site(&collector);
  for (const struct pi_unit_record *unit = __atomic_load_n(&pi_sites.units, __ATOMIC_ACQUIRE); unit;
       unit = unit->next)
    add_unit(&collector, unit);
  collector.result.sums = pi_sorted_entries(&collector.graphs, collector.arena, graph_comes_first);
  collector.result.count = collector.graphs.count;
  list_sources(&collector);
  return collector.result;
}
