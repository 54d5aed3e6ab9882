#include "common/graph/path_rows.h"

#include "common/abi.h"

struct tally {
  uint64_t number;
  uint64_t count;     /* for a count-only partial path, the times that it was reached */
  uint64_t continued; /* the times that it then went on */
};

struct tallies {
  const struct pi_graph *graph;
  const struct pi_numbering *numbering;
  struct tally *all;
  size_t count;
  struct tally **table; /* open addressing, by number */
  unsigned table_bits;

  /* The path that was last decoded. */
  const struct pi_path_start *start;
  uint32_t *edges;
  uint32_t length;
};

static struct tally **find(const struct tallies *tallies, uint64_t number) {
  size_t mask = ((size_t)1 << tallies->table_bits) - 1;
  size_t i = number * PI_PATH_CACHE_MULTIPLIER >> (64 - tallies->table_bits);
  while (tallies->table[i] && tallies->table[i]->number != number)
    i = (i + 1) & mask;
  return &tallies->table[i];
}

static void add(struct tallies *tallies, uint64_t number, uint64_t count) {
  if (!count || number >= tallies->numbering->path_count)
    return;
  struct tally **place = find(tallies, number);
  if (!*place) {
    *place = &tallies->all[tallies->count++];
    (*place)->number = number;
  }
  (*place)->count += count;
}

static void gather(struct pi_arena *arena, struct tallies *tallies, const struct pi_layout *layout,
                   const uint64_t *counters, const struct pi_graph_counts *counts) {
  size_t array_size = layout->store == PI_PATHS_IN_ARRAY ? layout->numbering.path_count : 0;
  size_t loop_count = layout->store == PI_PATHS_IN_CACHE ? layout->loop_count : 0;
  size_t most = array_size + loop_count + counts->path_count;
  tallies->table_bits = 1;
  while (((size_t)1 << tallies->table_bits) <= 2 * most)
    tallies->table_bits++;
  tallies->all = PI_NEW(arena, struct tally, most);
  tallies->table = PI_NEW(arena, struct tally *, (size_t)1 << tallies->table_bits);

  for (size_t i = 0; i < array_size; i++)
    add(tallies, i, counters[layout->first_path_counter + i]);
  for (size_t i = 0; i < loop_count; i++)
    add(tallies, layout->loops[i].round, counters[layout->loops[i].counter]);
  for (size_t i = 0; i < counts->path_count; i++)
    add(tallies, (counts->paths[i].key & ~PI_PATH_PARTIAL) - 1, counts->paths[i].count);
}

/* Returns how the path ends. */
static enum pi_boundary decode(struct tallies *tallies, uint64_t number) {
  tallies->length =
      pi_decode_path(tallies->graph, tallies->numbering, number, &tallies->start, tallies->edges);
  return tallies->numbering->edges[tallies->edges[tallies->length - 1]].boundary;
}

/* Finds the last partial path that was counted on the way along this one. */
static void credit_last_prefix(struct tallies *tallies, const struct tally *tally) {
  decode(tallies, tally->number);
  uint64_t number = tally->number;
  for (uint32_t i = tallies->length; i-- > 0;) {
    uint32_t e = tallies->edges[i];
    number -= tallies->numbering->edges[e].value;
    uint32_t leaving = pi_leaving_edge(tallies->graph, tallies->graph->edges[e].from);
    if (leaving == PI_NONE || leaving == e)
      continue;
    struct tally *prefix = *find(tallies, number + tallies->numbering->edges[leaving].value);
    if (prefix)
      prefix->continued += tally->count;
    return;
  }
}

/* Of the path that was last decoded. */
static struct pi_path_row make_row(struct pi_arena *arena, const struct tallies *tallies,
                                   const struct tally *tally, enum pi_boundary end) {
  static const char *const starts[] = {
      [PI_AT_CALL] = "entry", [PI_AT_LOOP] = "loop", [PI_AT_CUT] = "cut", [PI_AT_JUMP] = "resume"};
  static const char *const ends[] = {
      [PI_AT_CALL] = "exit", [PI_AT_LOOP] = "loop", [PI_AT_CUT] = "cut", [PI_AT_JUMP] = "partial"};
  uint32_t *nodes = PI_NEW(arena, uint32_t, tallies->length + 2);
  uint32_t node_count = 0;
  if (tallies->start->boundary == PI_AT_JUMP)
    nodes[node_count++] = PI_ENTRY_NODE;
  nodes[node_count++] = tallies->start->node;
  for (uint32_t i = 0; i < tallies->length - (end == PI_AT_JUMP); i++)
    nodes[node_count++] = tallies->graph->edges[tallies->edges[i]].to;
  return (struct pi_path_row){
      .key = (tally->number + 1) | (end == PI_AT_JUMP ? PI_PATH_PARTIAL : 0),
      .number = tally->number,
      .count = tally->count - tally->continued,
      .start = starts[tallies->start->boundary],
      .end = ends[end],
      .nodes = nodes,
      .node_count = node_count,
  };
}

void pi_add_path_rows(struct pi_arena *arena, struct pi_graph_report *report,
                      const struct pi_graph *graph, const struct pi_layout *layout,
                      const uint64_t *counters, const struct pi_graph_counts *counts) {
  struct tallies tallies = {.graph = graph,
                            .numbering = &layout->numbering,
                            .edges = PI_NEW(arena, uint32_t, graph->node_count)};
  gather(arena, &tallies, layout, counters, counts);
  bool counts_prefixes = layout->store != PI_PATHS_MEASURED;
  for (size_t i = 0; counts_prefixes && i < tallies.count; i++)
    credit_last_prefix(&tallies, &tallies.all[i]);

  /* A prefix whose continuations were dropped would pass for a partial path. */
  bool drop_partial = layout->store == PI_PATHS_IN_CACHE && counts->paths_overflowed;
  report->paths = PI_NEW(arena, struct pi_path_row, tallies.count);
  for (size_t i = 0; i < tallies.count; i++) {
    const struct tally *tally = &tallies.all[i];
    report->clamped |= tally->count < tally->continued && !drop_partial;
    if (tally->count <= tally->continued)
      continue;
    enum pi_boundary end = decode(&tallies, tally->number);
    if (end != PI_AT_JUMP || !drop_partial)
      report->paths[report->path_count++] = make_row(arena, &tallies, tally, end);
  }
}
