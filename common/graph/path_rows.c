#include "common/graph/path_rows.h"

#include "common/abi.h"

struct path {
  uint64_t number;
  uint64_t count;     /* for a count-only partial path, the times that it was reached */
  uint64_t continued; /* the times that it then went on */
};

struct paths {
  const struct pi_graph *graph;
  const struct pi_numbering *numbering;
  struct path *all;
  size_t count;
  struct path **table; /* open addressing, by number */
  unsigned table_bits;

  /* The path that was last decoded. */
  const struct pi_path_start *start;
  uint32_t *edges;
  uint32_t length;
};

static struct path **find(const struct paths *paths, uint64_t number) {
  size_t mask = ((size_t)1 << paths->table_bits) - 1;
  size_t i = number * PI_PATH_CACHE_MULTIPLIER >> (64 - paths->table_bits);
  while (paths->table[i] && paths->table[i]->number != number)
    i = (i + 1) & mask;
  return &paths->table[i];
}

static void add(struct paths *paths, uint64_t number, uint64_t count) {
  if (!count || number >= paths->numbering->path_count)
    return;
  struct path **place = find(paths, number);
  if (!*place) {
    *place = &paths->all[paths->count++];
    (*place)->number = number;
  }
  (*place)->count += count;
}

static void gather(struct pi_arena *arena, struct paths *paths,
                   const struct pi_graph_description *description,
                   const struct pi_graph_counts *counts) {
  const struct pi_layout *layout = &description->layout;
  size_t first = description->first_counter;
  size_t array_size = layout->store == PI_PATHS_IN_ARRAY ? layout->numbering.path_count : 0;
  size_t loop_count = layout->store == PI_PATHS_IN_CACHE ? layout->loop_count : 0;
  size_t most = array_size + loop_count + counts->path_count;
  paths->table_bits = 1;
  while (((size_t)1 << paths->table_bits) <= 2 * most)
    paths->table_bits++;
  paths->all = PI_NEW(arena, struct path, most);
  paths->table = PI_NEW(arena, struct path *, (size_t)1 << paths->table_bits);

  for (size_t i = 0; i < array_size; i++)
    add(paths, i, counts->counters[first + layout->first_path_counter + i]);
  for (size_t i = 0; i < loop_count; i++)
    add(paths, layout->loops[i].round, counts->counters[first + layout->loops[i].counter]);
  for (size_t i = 0; i < counts->path_count; i++)
    add(paths, (counts->paths[i].key & ~PI_PATH_PARTIAL) - 1, counts->paths[i].count);
}

/* Returns how the path ends. */
static enum pi_boundary decode(struct paths *paths, uint64_t number) {
  paths->length =
      pi_decode_path(paths->graph, paths->numbering, number, &paths->start, paths->edges);
  return paths->numbering->edges[paths->edges[paths->length - 1]].boundary;
}

/* Finds the last partial path that was counted on the way along this one. */
static void credit_last_prefix(struct paths *paths, const struct path *path) {
  decode(paths, path->number);
  uint64_t number = path->number;
  for (uint32_t i = paths->length; i-- > 0;) {
    uint32_t e = paths->edges[i];
    number -= paths->numbering->edges[e].value;
    uint32_t leaving = pi_leaving_edge(paths->graph, paths->graph->edges[e].from);
    if (leaving == PI_NONE || leaving == e)
      continue;
    struct path *prefix = *find(paths, number + paths->numbering->edges[leaving].value);
    if (prefix)
      prefix->continued += path->count;
    return;
  }
}

/* Of the path that was last decoded. */
static struct pi_path_row make_row(struct pi_arena *arena, const struct paths *paths,
                                   const struct path *path, enum pi_boundary end) {
  static const char *const starts[] = {
      [PI_AT_CALL] = "entry", [PI_AT_LOOP] = "loop", [PI_AT_CUT] = "cut", [PI_AT_JUMP] = "resume"};
  static const char *const ends[] = {
      [PI_AT_CALL] = "exit", [PI_AT_LOOP] = "loop", [PI_AT_CUT] = "cut", [PI_AT_JUMP] = "partial"};
  uint32_t *nodes = PI_NEW(arena, uint32_t, paths->length + 2);
  uint32_t node_count = 0;
  if (paths->start->boundary == PI_AT_JUMP)
    nodes[node_count++] = PI_ENTRY_NODE;
  nodes[node_count++] = paths->start->node;
  for (uint32_t i = 0; i < paths->length - (end == PI_AT_JUMP); i++)
    nodes[node_count++] = paths->graph->edges[paths->edges[i]].to;
  return (struct pi_path_row){
      .key = (path->number + 1) | (end == PI_AT_JUMP ? PI_PATH_PARTIAL : 0),
      .number = path->number,
      .count = path->count - path->continued,
      .start = starts[paths->start->boundary],
      .end = ends[end],
      .nodes = nodes,
      .node_count = node_count,
  };
}

struct pi_path_rows pi_path_rows(struct pi_arena *arena,
                                 const struct pi_graph_description *description,
                                 const struct pi_graph_counts *counts) {
  const struct pi_layout *layout = &description->layout;
  struct paths paths = {.graph = &description->graph,
                        .numbering = &layout->numbering,
                        .edges = PI_NEW(arena, uint32_t, description->graph.node_count)};
  gather(arena, &paths, description, counts);
  bool counts_prefixes = layout->store != PI_PATHS_MEASURED;
  for (size_t i = 0; counts_prefixes && i < paths.count; i++)
    credit_last_prefix(&paths, &paths.all[i]);

  /* A prefix whose continuations were dropped would pass for a partial path. */
  bool drop_partial = layout->store == PI_PATHS_IN_CACHE && counts->paths_overflowed;
  struct pi_path_rows result = {.rows = PI_NEW(arena, struct pi_path_row, paths.count)};
  for (size_t i = 0; i < paths.count; i++) {
    const struct path *path = &paths.all[i];
    result.clamped |= path->count < path->continued && !drop_partial;
    if (path->count <= path->continued)
      continue;
    enum pi_boundary end = decode(&paths, path->number);
    if (end != PI_AT_JUMP || !drop_partial)
      result.rows[result.count++] = make_row(arena, &paths, path, end);
  }
  return result;
}
