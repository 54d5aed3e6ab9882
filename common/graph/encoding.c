/* Varints throughout: the counters, then each node with its lines and its edges, then the starts
 * of paths and the tight loops. Lines and targets are differences, which mostly take one byte. */
#include "common/graph/encoding.h"

#include "common/varint.h"

#include <string.h>

/* The bits of an edge's first number, above those of its kind. */
enum {
  KIND_MASK = 7,
  NEVER = 8,
  COUNTED = 16,
  BOUNDARY_SHIFT = 5,
  HAS_LABEL = 256,
};

struct writer {
  unsigned char *out;
  size_t size;
  struct pi_place last;
};

struct reader {
  struct pi_arena *arena;
  const unsigned char *in;
  struct pi_place last;
};

static void put(struct writer *writer, uint64_t value) {
  writer->size = pi_varint_put(writer->out, writer->size, value);
}

static uint64_t take(struct reader *reader) {
  return pi_varint_take(&reader->in);
}

/* The sign goes in the lowest bit. */
static uint64_t difference(uint32_t from, uint32_t to) {
  return to >= from ? (uint64_t)(to - from) << 1 : (uint64_t)(from - to) << 1 | 1;
}

static uint32_t add_difference(uint32_t from, uint64_t step) {
  return step & 1 ? from - (uint32_t)(step >> 1) : from + (uint32_t)(step >> 1);
}

static void put_place(struct writer *writer, struct pi_place place) {
  bool changes_file = place.source != writer->last.source;
  put(writer, difference(writer->last.line, place.line) << 1 | changes_file);
  if (changes_file)
    put(writer, place.source);
  writer->last = place;
}

static struct pi_place take_place(struct reader *reader) {
  uint64_t step = take(reader);
  reader->last.line = add_difference(reader->last.line, step >> 1);
  if (step & 1)
    reader->last.source = (uint32_t)take(reader);
  return reader->last;
}

/* `number` is null if paths are not kept. */
static void put_edge(struct writer *writer, const struct pi_edge *edge,
                     const struct pi_edge_number *number) {
  put(writer, edge->kind | (edge->never ? NEVER : 0) | (edge->counted ? COUNTED : 0) |
                  (edge->label ? HAS_LABEL : 0) |
                  (number ? PI_INSIDE_PATH - number->boundary : 0) << BOUNDARY_SHIFT);
  put(writer, edge->to == PI_EXIT_NODE ? 0 : difference(edge->from, edge->to) + 1);
  if (number)
    put(writer, number->value);
  if (edge->label)
    writer->size = pi_bytes_put(writer->out, writer->size, edge->label, strlen(edge->label) + 1);
}

static void take_edge(struct reader *reader, struct pi_edge *edge, struct pi_edge_number *number) {
  uint64_t bits = take(reader), target = take(reader);
  edge->kind = bits & KIND_MASK;
  edge->never = bits & NEVER;
  edge->counted = bits & COUNTED;
  edge->to = target ? add_difference(edge->from, target - 1) : PI_EXIT_NODE;
  if (number) {
    number->boundary = PI_INSIDE_PATH - (uint8_t)(bits % HAS_LABEL >> BOUNDARY_SHIFT);
    number->value = take(reader);
  }
  if (bits & HAS_LABEL) {
    edge->label = (const char *)reader->in;
    reader->in += strlen(edge->label) + 1;
  }
}

/* Most nodes cover their own line and no other, and that is left unsaid. */
static void put_node(struct writer *writer, const struct pi_node *node, uint32_t degree) {
  bool has_more_lines = node->line_count > 1;
  put(writer, (uint64_t)degree << 2 | has_more_lines << 1 | node->is_loop);
  put_place(writer, node->place);
  if (has_more_lines)
    put(writer, node->line_count);
  for (uint32_t i = 0; has_more_lines && i < node->line_count; i++)
    put_place(writer, node->lines[i]);
}

/* Returns the node's degree. */
static uint32_t take_node(struct reader *reader, struct pi_node *node) {
  uint64_t bits = take(reader);
  node->is_loop = bits & 1;
  node->place = take_place(reader);
  node->lines = &node->place;
  node->line_count = node->place.line != 0;
  if (bits & 2) {
    node->line_count = (uint32_t)take(reader);
    struct pi_place *lines = PI_NEW(reader->arena, struct pi_place, node->line_count);
    for (uint32_t i = 0; i < node->line_count; i++)
      lines[i] = take_place(reader);
    node->lines = lines;
  }
  return (uint32_t)(bits >> 2);
}

static void put_paths(struct writer *writer, const struct pi_layout *layout) {
  const struct pi_numbering *numbering = &layout->numbering;
  put(writer, numbering->path_count << 1 | numbering->segmented);
  put(writer, numbering->start_count);
  for (uint32_t i = 0; i < numbering->start_count; i++) {
    put(writer, numbering->starts[i].value);
    put(writer, (uint64_t)numbering->starts[i].node << 2 | numbering->starts[i].boundary);
  }
  put(writer, layout->loop_count);
  for (uint32_t i = 0; i < layout->loop_count; i++) {
    put(writer, layout->loops[i].round);
    put(writer, layout->loops[i].counter);
  }
}

static void take_paths(struct reader *reader, struct pi_layout *layout) {
  struct pi_numbering *numbering = &layout->numbering;
  uint64_t bits = take(reader);
  numbering->path_count = bits >> 1;
  numbering->segmented = bits & 1;
  numbering->start_count = (uint32_t)take(reader);
  numbering->starts = PI_NEW(reader->arena, struct pi_path_start, numbering->start_count);
  for (uint32_t i = 0; i < numbering->start_count; i++) {
    uint64_t value = take(reader), where = take(reader);
    numbering->starts[i] = (struct pi_path_start){value, (uint32_t)(where >> 2), where & 3};
  }
  layout->loop_count = (uint32_t)take(reader);
  layout->loops = PI_NEW(reader->arena, struct pi_tight_loop, layout->loop_count);
  for (uint32_t i = 0; i < layout->loop_count; i++) {
    layout->loops[i].round = take(reader);
    layout->loops[i].counter = (uint32_t)take(reader);
  }
}

static struct pi_graph_description take_counters(struct reader *reader) {
  struct pi_graph_description description = {0};
  uint64_t bits = take(reader);
  description.layout.store = (enum pi_path_store)(bits >> 1);
  description.layout.counts_edges = bits & 1;
  description.first_counter = (uint32_t)take(reader);
  description.layout.first_path_counter = (uint32_t)take(reader);
  description.layout.counter_count = (uint32_t)take(reader);
  return description;
}

size_t pi_graph_encode(const struct pi_graph_description *description, unsigned char *out) {
  const struct pi_graph *graph = &description->graph;
  const struct pi_layout *layout = &description->layout;
  bool has_paths = layout->store != PI_PATHS_NOT_KEPT;
  struct writer writer = {.out = out};
  put(&writer, layout->store << 1 | layout->counts_edges);
  put(&writer, description->first_counter);
  put(&writer, layout->first_path_counter);
  put(&writer, layout->counter_count);
  put(&writer, graph->node_count);
  put(&writer, graph->edge_count);
  for (uint32_t n = 0; n < graph->node_count; n++) {
    put_node(&writer, &graph->nodes[n], pi_degree(&graph->out, n));
    for (uint32_t e = graph->out.first[n]; e < graph->out.first[n + 1]; e++)
      put_edge(&writer, &graph->edges[e], has_paths ? &layout->numbering.edges[e] : NULL);
  }
  if (has_paths)
    put_paths(&writer, layout);
  return writer.size;
}

struct pi_graph_description pi_graph_decode(struct pi_arena *arena, const unsigned char *in) {
  struct reader reader = {.arena = arena, .in = in};
  struct pi_graph_description description = take_counters(&reader);
  struct pi_graph *graph = &description.graph;
  struct pi_layout *layout = &description.layout;
  bool has_paths = layout->store != PI_PATHS_NOT_KEPT;
  graph->node_count = (uint32_t)take(&reader);
  graph->edge_count = (uint32_t)take(&reader);
  graph->nodes = PI_NEW(arena, struct pi_node, graph->node_count);
  graph->edges = PI_NEW(arena, struct pi_edge, graph->edge_count);
  graph->out.first = PI_NEW(arena, uint32_t, graph->node_count + 1);
  graph->out.edges = PI_NEW(arena, uint32_t, graph->edge_count);
  layout->numbering.edges = PI_NEW(arena, struct pi_edge_number, graph->edge_count);
  for (uint32_t n = 0, e = 0; n < graph->node_count; n++) {
    graph->out.first[n + 1] = e + take_node(&reader, &graph->nodes[n]);
    for (; e < graph->out.first[n + 1]; e++) {
      graph->out.edges[e] = e;
      graph->edges[e].from = n;
      take_edge(&reader, &graph->edges[e], has_paths ? &layout->numbering.edges[e] : NULL);
    }
  }
  if (has_paths)
    take_paths(&reader, layout);
  return description;
}

struct pi_counter_range pi_graph_path_cache(const unsigned char *in) {
  struct pi_graph_description description = take_counters(&(struct reader){.in = in});
  return (struct pi_counter_range){
      description.first_counter + description.layout.first_path_counter,
      description.layout.store == PI_PATHS_IN_CACHE ? PI_PATH_CACHE_WORDS : 0};
}
