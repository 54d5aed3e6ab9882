/* Seeded property tests of common/graph/ and plugin/plan/, on random graphs: properties NAME SEED.
 * A walker runs the planned steps as instrumented code would, and keeps its own record of where it
 * went. The rows must reproduce that record. */
#include "common/abi.h"
#include "common/graph/rows.h"
#include "common/profile.h"
#include "plugin/plan/index.h"
#include "plugin/plan/numbering.h"
#include "plugin/plan/shape.h"
#include "plugin/plan/steps.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition)                                                                         \
  do {                                                                                             \
    if (!(condition)) {                                                                            \
      fprintf(stderr, "graph %u: line %d: %s\n", graphs_tried, __LINE__, #condition);              \
      exit(1);                                                                                     \
    }                                                                                              \
  } while (0)

enum {
  MOST_PATHS = 1 << 14,
  STEPS_IN_A_WALK = 200,
};

static unsigned graphs_tried;
static uint64_t random_state;
static const struct pi_source sources[] = {{"/a.c", ""}, {"/b.y", ""}};
static struct pi_arena arena = {.exhausted = abort};

/* What the graphs happened to contain, so that the suite can tell that each case came up. */
static struct {
  unsigned cached, segmented, tight, collapsed, partial, resumed, usual, settled;
} seen;

static uint32_t below(uint32_t bound) {
  random_state = random_state * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)(random_state >> 33) % bound;
}

static void add_edge(struct pi_graph *graph, uint32_t from, uint32_t to, uint8_t kind) {
  for (uint32_t e = graph->edge_count; e-- > 0 && graph->edges[e].from == from;)
    if (graph->edges[e].to == to && graph->edges[e].kind == kind)
      return;
  graph->edges[graph->edge_count++] =
      (struct pi_edge){.from = from, .to = to, .kind = kind, .odds = below(256)};
}

/* Up to three lines in one file, then perhaps one in the other. */
static struct pi_node random_node(void) {
  struct pi_place *lines = PI_NEW(&arena, struct pi_place, 4);
  uint32_t source = below(2), count = 1 + below(3), own = below(count);
  for (uint32_t i = 0, line = below(2) ? 0 : below(INT32_MAX); i < count; i++)
    lines[i] = (struct pi_place){source, line += 1 + below(200)};
  if (below(2))
    lines[count++] = (struct pi_place){!source, 1 + below(1000)};
  return (struct pi_node){.place = lines[own],
                          .lines = lines,
                          .line_count = count,
                          .calls = below(2) ? 0 : (uint8_t)below(3)};
}

/* A chain with random jumps, of which one in `rarity` goes anywhere and the rest a little way on.
 * Small ones may stop short of the exit, in a dead end or an endless loop. */
static struct pi_graph random_graph(uint32_t size, uint32_t rarity) {
  struct pi_graph graph = {.nodes = PI_NEW(&arena, struct pi_node, size),
                           .edges = PI_NEW(&arena, struct pi_edge, size * 4),
                           .node_count = size};
  add_edge(&graph, PI_ENTRY_NODE, 2, PI_EDGE_NEXT);
  if (!below(4))
    add_edge(&graph, PI_ENTRY_NODE, 2 + below(size - 2), PI_EDGE_RESUME);
  for (uint32_t n = 2; n < size; n++) {
    graph.nodes[n] = random_node();
    if (n + 1 < size)
      add_edge(&graph, n, n + 1, PI_EDGE_NEXT);
    else if (below(4))
      add_edge(&graph, n, PI_EXIT_NODE, PI_EDGE_NEXT);
    for (uint32_t jumps = below(3); jumps; jumps--) {
      uint32_t to = below(rarity) ? n + 3 - below(5) : 1 + below(size - 1);
      if (to >= PI_EXIT_NODE && to < size)
        add_edge(&graph, n, to, PI_EDGE_NEXT);
    }
  }
  pi_graph_index(&arena, &graph);
  return graph;
}

/* Decoding is one to one if the values on the way add up to the number again. */
static void check_decoding(const struct pi_graph *graph, const struct pi_numbering *numbering,
                           uint64_t number) {
  uint32_t *edges = malloc(graph->node_count * sizeof *edges);
  const struct pi_path_start *start = NULL;
  uint32_t length = pi_decode_path(graph, numbering, number, &start, edges);
  uint64_t sum = start->value;
  for (uint32_t i = 0, node = start->node; i < length; node = graph->edges[edges[i++]].to) {
    REQUIRE(graph->edges[edges[i]].from == node);
    sum += numbering->edges[edges[i]].value;
  }
  REQUIRE(sum == number);
  free(edges);
}

/* Goes down every path and ticks off its number. */
static void tick_paths(const struct pi_graph *graph, const struct pi_numbering *numbering,
                       uint32_t node, uint64_t number, bool *ticked) {
  for (uint32_t k = 0; k < pi_degree(&graph->out, node); k++) {
    uint32_t e = pi_edge_at(&graph->out, node, k);
    uint64_t next = number + numbering->edges[e].value;
    if (numbering->edges[e].boundary == PI_INSIDE_PATH) {
      tick_paths(graph, numbering, graph->edges[e].to, next, ticked);
    } else if (graph->edges[e].kind != PI_EDGE_RESUME) {
      REQUIRE(next < numbering->path_count && !ticked[next]);
      ticked[next] = true;
    }
  }
}

static void test_numbering(void) {
  struct pi_graph source = random_graph(3 + below(24), 4);
  struct pi_graph graph = pi_shape_graph(&arena, &source, below(4) == 0).graph;
  uint64_t limit = below(2) ? PI_PATH_NUMBER_LIMIT : 8 * graph.edge_count;
  struct pi_numbering numbering = pi_number_paths(&arena, &graph, limit);
  REQUIRE(numbering.path_count < limit);
  seen.segmented += numbering.segmented;
  bool *ticked = PI_NEW(&arena, bool, numbering.path_count);
  for (uint32_t i = 0; i < numbering.start_count; i++)
    tick_paths(&graph, &numbering, numbering.starts[i].node, numbering.starts[i].value, ticked);
  for (uint64_t number = 0; number < numbering.path_count; number++) {
    REQUIRE(ticked[number]);
    check_decoding(&graph, &numbering, number);
  }
}

struct walker {
  const struct pi_graph *source;
  struct pi_shape shape;
  struct pi_probes probes;

  /* The instrumented program's state. */
  uint64_t path, rounds, noted, *counters, *node_starts;
  struct pi_path_count *table;
  size_t table_size;

  /* The record: counts, and a sum of the hashes of the paths taken. */
  uint64_t *edge_counts, *node_counts, path_hash, path_hashes;
};

static uint64_t hash_on(uint64_t hash, uint64_t value) {
  hash = (hash + value + 1) * 0xff51afd7ed558ccdU;
  return hash ^ hash >> 32;
}

static void count_key(struct walker *walker, uint64_t key) {
  size_t i = 0;
  while (i < walker->table_size && walker->table[i].key != key)
    i++;
  REQUIRE(i < MOST_PATHS);
  walker->table_size += i == walker->table_size;
  walker->table[i] = (struct pi_path_count){key, walker->table[i].count + 1};
}

static void count_path(struct walker *walker, uint64_t number) {
  const struct pi_layout *layout = &walker->probes.layout;
  REQUIRE(number < layout->numbering.path_count);
  if (layout->store == PI_PATHS_IN_ARRAY)
    walker->counters[layout->first_path_counter + number]++;
  else
    count_key(walker, number + 1);
}

static void run_step(struct walker *walker, const struct pi_step *step) {
  bool measured = walker->probes.layout.store == PI_PATHS_MEASURED;
  uint64_t number = walker->path + step->operand;
  if (step->kind == PI_STEP_END_ROUND) {
    REQUIRE(step->value + step->operand < walker->probes.layout.numbering.path_count);
    seen.usual += walker->path == step->value;
  }
  if (step->kind == PI_STEP_COUNT)
    walker->counters[step->operand]++;
  else if (step->kind == PI_STEP_START_NODE)
    walker->node_starts[step->operand]++;
  else if (step->kind == PI_STEP_SET_PATH || step->kind == PI_STEP_ADD_PATH)
    walker->path = step->kind == PI_STEP_SET_PATH ? step->operand : number;
  else if (step->kind == PI_STEP_MAY_LEAVE && measured)
    walker->noted = (number + 1) | PI_PATH_PARTIAL;
  else if (step->kind == PI_STEP_RESUME)
    count_key(walker, walker->noted);
  else if (step->kind == PI_STEP_ENTER_LOOP || step->kind == PI_STEP_ROUND)
    walker->rounds = step->kind == PI_STEP_ROUND ? walker->rounds + 1 : 0;
  else if (step->kind != PI_STEP_LEAVE_LOOP || walker->rounds)
    count_path(walker, number);
  if (step->kind == PI_STEP_LEAVE_LOOP && walker->rounds) {
    walker->counters[step->counter] += walker->rounds - 1;
    walker->path = step->value;
    seen.tight++;
  }
}

static void run_steps(struct walker *walker, struct pi_steps steps) {
  REQUIRE(steps.count <= PI_MOST_STEPS);
  for (uint32_t i = 0; i < steps.count; i++)
    run_step(walker, &steps.steps[i]);
}

static void follow(struct walker *walker, uint32_t e) {
  const struct pi_edge *edge = &walker->shape.graph.edges[e];
  walker->edge_counts[e]++;
  walker->node_counts[edge->to]++;
  run_steps(walker, pi_edge_steps(&walker->probes, e));
  run_steps(walker, pi_node_steps(&walker->probes, edge->to));
  walker->path_hash = hash_on(walker->path_hash, edge->to);
  if (edge->kind != PI_EDGE_RESUME &&
      walker->probes.layout.numbering.edges[e].boundary != PI_INSIDE_PATH) {
    walker->path_hashes += walker->path_hash;
    walker->path_hash = hash_on(0, edge->to);
  }
}

/* Returns the source edge along which the function resumes, or PI_NONE. */
static uint32_t leave_through_call(struct walker *walker, uint32_t leaving) {
  walker->edge_counts[leaving]++;
  walker->path_hashes += hash_on(walker->path_hash, PI_NONE);
  walker->path_hash = hash_on(0, PI_ENTRY_NODE);
  seen.partial++;
  if (pi_degree(&walker->source->out, PI_ENTRY_NODE) == 2 && below(2)) {
    seen.resumed++;
    return pi_edge_at(&walker->source->out, PI_ENTRY_NODE, 1);
  }
  if (walker->probes.layout.store == PI_PATHS_MEASURED)
    count_key(walker, walker->noted);
  return PI_NONE;
}

static void walk(struct walker *walker) {
  const struct pi_graph *source = walker->source;
  walker->node_starts[pi_first_node(&walker->shape.graph)]++;
  run_steps(walker, pi_node_steps(&walker->probes, PI_ENTRY_NODE));
  walker->path_hash = hash_on(0, PI_ENTRY_NODE);
  for (uint32_t e = 0, steps = 0; e != PI_NONE; steps++) {
    if (walker->shape.edge_of[e] != PI_NONE)
      follow(walker, walker->shape.edge_of[e]);
    uint32_t node = source->edges[e].to;
    if (node == PI_EXIT_NODE)
      return;
    uint32_t degree = pi_degree(&source->out, node);
    uint32_t leaving = pi_leaving_edge(&walker->shape.graph, walker->shape.node_of[node]);
    REQUIRE(degree || leaving != PI_NONE);
    if (leaving != PI_NONE && (!degree || steps > STEPS_IN_A_WALK || !below(40)))
      e = leave_through_call(walker, leaving);
    else
      e = pi_edge_at(&source->out, node, below(degree));
  }
}

static void check_edges(const struct walker *walker, const struct pi_graph_rows *rows) {
  const struct pi_graph *graph = &walker->shape.graph;
  REQUIRE(rows->edge_count == graph->edge_count);
  for (uint32_t e = 0; e < graph->edge_count; e++) {
    const struct pi_edge *edge = &graph->edges[e];
    const struct pi_edge_row *row = &rows->edges[e];
    REQUIRE(row->is_listed == (edge->kind != PI_EDGE_LEAVE || walker->edge_counts[e] ||
                               pi_degree(&graph->out, edge->from) == 1));
    REQUIRE(row->from == edge->from && row->to == edge->to);
    REQUIRE(row->count == walker->edge_counts[e]);
  }
  for (uint32_t n = 2; n < graph->node_count; n++) {
    REQUIRE(rows->nodes[n].count == walker->node_counts[n]);
    REQUIRE((walker->probes.profile & PI_COUNT_ONLY) ||
            walker->node_starts[n] == walker->node_counts[n]);
    seen.collapsed += graph->nodes[n].is_loop;
  }
}

static void check_lines(const struct pi_node *node, const struct pi_node_row *row) {
  const struct pi_place *next = node->lines;
  REQUIRE(row->line == node->place.line && row->source_file == sources[node->place.source].file);
  for (const struct pi_code_row *code = row->code; code < row->code + row->code_count; code++)
    for (uint32_t i = 0; i < code->line_count; i++, next++)
      REQUIRE(code->lines[i] == next->line && code->source_file == sources[next->source].file);
  REQUIRE(next == node->lines + node->line_count);
}

static void check_paths(const struct walker *walker, const struct pi_graph_rows *rows) {
  uint64_t hashes = 0;
  for (const struct pi_path_row *row = rows->paths.rows; row < rows->paths.rows + rows->paths.count;
       row++) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < row->node_count; i++)
      hash = hash_on(hash, row->nodes[i]);
    hashes += row->count * (strcmp(row->end, "partial") == 0 ? hash_on(hash, PI_NONE) : hash);
  }
  REQUIRE(hashes == walker->path_hashes);
}

/* A stale token can bring any key. It may be dropped, or be taken for one of the graph's paths. */
static void check_stray_key(const unsigned char *encoding, const struct walker *walker,
                            const uint64_t *counters) {
  uint64_t path_count = walker->probes.layout.numbering.path_count;
  uint64_t key = below(4) ? random_state % (path_count + 3) : random_state;
  struct pi_path_count stray = {key | (below(2) ? PI_PATH_PARTIAL : 0), 1};
  struct pi_graph_counts counts = {counters, &stray, 1, false};
  struct pi_graph_rows rows = pi_graph_rows(&arena, encoding, sources, &counts);
  for (size_t i = 0; i < rows.paths.count; i++)
    REQUIRE(rows.paths.rows[i].number < path_count);
}

static void test_walks(uint32_t size, uint32_t rarity, uint32_t walks) {
  uint32_t profile =
      PI_PROFILE_GRAPH | (below(3) ? PI_COUNT_ONLY : 0) | (below(5) ? 0 : PI_COLLAPSE_LOOPS);
  struct pi_graph source = random_graph(size, rarity);
  struct walker walker = {.source = &source};
  walker.shape = pi_shape_graph(&arena, &source, profile & PI_COLLAPSE_LOOPS);
  walker.probes = pi_plan_probes(&arena, &walker.shape.graph, profile);
  uint32_t first_counter = below(300);
  uint64_t *counters = PI_NEW(&arena, uint64_t, first_counter + walker.probes.layout.counter_count);
  walker.counters = counters + first_counter;
  walker.table = PI_NEW(&arena, struct pi_path_count, MOST_PATHS);
  walker.edge_counts = PI_NEW(&arena, uint64_t, walker.shape.graph.edge_count);
  walker.node_counts = PI_NEW(&arena, uint64_t, size);
  walker.node_starts = PI_NEW(&arena, uint64_t, size);
  for (uint32_t i = 0; i < walks; i++)
    walk(&walker);

  struct pi_graph_description description = {first_counter, walker.shape.graph,
                                             walker.probes.layout};
  unsigned char *encoding = PI_NEW(&arena, unsigned char, pi_graph_encode(&description, NULL));
  pi_graph_encode(&description, encoding);
  struct pi_graph_counts counts = {counters, walker.table, walker.table_size, false};
  struct pi_graph_rows rows = pi_graph_rows(&arena, encoding, sources, &counts);
  REQUIRE(!rows.clamped && rows.nodes[PI_ENTRY_NODE].count == walks);
  check_edges(&walker, &rows);
  for (uint32_t n = 2; n < rows.node_count; n++)
    check_lines(&walker.shape.graph.nodes[n], &rows.nodes[n]);
  check_paths(&walker, &rows);
  check_stray_key(encoding, &walker, counters);
  seen.cached += pi_graph_path_cache(encoding).count != 0;
  seen.settled += walker.probes.settled && rows.paths.count > 1;
  seen.segmented += rows.segmented;
}

int main(int argc, char **argv) {
  REQUIRE(argc == 3);
  random_state = strtoull(argv[2], NULL, 10);
  bool large = strcmp(argv[1], "large") == 0;
  for (; graphs_tried < (large ? 6 : 1500); graphs_tried++) {
    if (large)
      test_walks(100000, 100000, 3);
    else if (strcmp(argv[1], "numbering") == 0)
      test_numbering();
    else
      test_walks(3 + below(below(8) ? 14 : 70), 2 + below(20), 20);
    pi_arena_release(&arena);
  }
  printf("cached %u segmented %u tight %u collapsed %u partial %u resumed %u usual %u settled %u\n",
         seen.cached, seen.segmented, seen.tight, seen.collapsed, seen.partial, seen.resumed,
         seen.usual, seen.settled);
  return 0;
}
