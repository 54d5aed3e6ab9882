#include "runtime/output/graph_tables.h"

#include "runtime/base/sort.h"

#include <string.h>

/* Room for the text of one cell. */
struct text {
  struct pi_arena *arena;
  char *start;
  size_t size;
};

static char *text_room(struct text *text, size_t size) {
  if (size > text->size)
    text->start = pi_arena_alloc(text->arena, text->size = 2 * size);
  return text->start;
}

/* The nodes' numbers, or with `graph` their lines. */
static const char *number_list(struct text *text, const uint32_t *numbers, uint32_t count,
                               const struct pi_graph_sum *graph) {
  char *end = text_room(text, count * sizeof "4294967295" + PI_NUMBER_SIZE);
  for (uint32_t i = 0; i < count; i++) {
    if (i)
      *end++ = ' ';
    end = pi_format_number(end, graph ? graph->nodes[numbers[i]].line : numbers[i]);
  }
  *end = '\0';
  return text->start;
}

struct graph_writer {
  struct pi_output *output;
  struct pi_arena *arena;
  struct text nodes, lines, files;
};

static void write_nodes(struct graph_writer *writer, const struct pi_graph_sum *graph) {
  for (size_t node = 0; (graph->profile & PI_PROFILE_NODE) && node < graph->node_count; node++)
    pi_write_row(
        &writer->output->writer,
        &(struct pi_node_cells){.number = (int64_t)node,
                                .kind = graph->nodes[node].kind,
                                .line = graph->nodes[node].line,
                                .cost = pi_cost_of_sums(writer->output, &graph->node_sums[node]),
                                .source_file = graph->nodes[node].source_file});
}

static void write_edges(struct graph_writer *writer, const struct pi_graph_sum *graph) {
  for (size_t at = 0; at < graph->edge_count; at++) {
    const struct pi_edge_row *row = &graph->edges[at];
    if (!row->is_listed)
      continue;
    pi_write_row(&writer->output->writer,
                 &(struct pi_edge_cells){.from = row->from,
                                         .to = row->to,
                                         .kind = row->kind,
                                         .cost.count = (int64_t)row->count,
                                         .from_line = graph->nodes[row->from].line,
                                         .to_line = graph->nodes[row->to].line,
                                         .label = row->label});
  }
}

static bool path_comes_first(const void *one, const void *other) {
  const struct pi_path_sum *path = one, *other_path = other;
  return path->sums.calls != other_path->sums.calls ? path->sums.calls > other_path->sums.calls
                                                    : path->row.number < other_path->row.number;
}

/* Empty for the function's own file. */
static const char *other_file(const struct graph_writer *writer, const struct pi_node_row *node) {
  return strcmp(node->source_file, writer->output->writer.subject.file) == 0 ? ""
                                                                             : node->source_file;
}

static const char *file_list(struct graph_writer *writer, const struct pi_graph_sum *graph,
                             const struct pi_path_row *row) {
  size_t size = 0;
  for (uint32_t i = 0; i < row->node_count; i++)
    size += strlen(other_file(writer, &graph->nodes[row->nodes[i]]));
  if (!size)
    return "";
  char *end = text_room(&writer->files, size + row->node_count);
  for (uint32_t i = 0; i < row->node_count; i++)
    end = stpcpy(stpcpy(end, i ? ";" : ""), other_file(writer, &graph->nodes[row->nodes[i]]));
  return writer->files.start;
}

static void write_paths(struct graph_writer *writer, const struct pi_graph_sum *graph) {
  struct pi_output *output = writer->output;
  bool one_file = true;
  for (size_t node = 0; graph->paths.count && node < graph->node_count; node++)
    one_file &= !*other_file(writer, &graph->nodes[node]);
  void **paths = pi_sorted_entries(&graph->paths, writer->arena, path_comes_first);
  for (size_t at = 0; at < graph->paths.count; at++) {
    const struct pi_path_sum *path = paths[at];
    const struct pi_path_row *row = &path->row;
    char number[PI_NUMBER_SIZE + 1];
    *pi_format_number(number, row->number) = '\0';
    pi_write_row(&output->writer,
                 &(struct pi_path_cells){
                     .number = number,
                     .start = row->start,
                     .end = row->end,
                     .nodes = number_list(&writer->nodes, row->nodes, row->node_count, NULL),
                     .lines = number_list(&writer->lines, row->nodes, row->node_count, graph),
                     .cost = pi_cost_of_sums(output, &path->sums),
                     .source_files = one_file ? "" : file_list(writer, graph, row)});
  }
  if (graph->other_paths.calls) {
    struct pi_path_cells cells;
    pi_clear_cells(PI_FILE_PATHS, &cells);
    cells.number = "other";
    cells.cost = pi_cost_of_sums(output, &graph->other_paths);
    pi_write_row(&output->writer, &cells);
  }
}

static void write_code(struct graph_writer *writer, const struct pi_graph_sum *graph) {
  for (size_t node = 0; node < graph->node_count; node++) {
    for (uint32_t i = 0; i < graph->nodes[node].code_count; i++) {
      const struct pi_code_row *code = &graph->nodes[node].code[i];
      pi_write_row(&writer->output->writer,
                   &(struct pi_code_cells){
                       .node = (int64_t)node,
                       .source_file = code->source_file,
                       .lines = number_list(&writer->lines, code->lines, code->line_count, NULL)});
    }
  }
}

unsigned pi_graph_files(const struct pi_graphs *graphs) {
  return (graphs->profiles & PI_PROFILE_NODE ? PI_WHEN_NODES : 0) |
         (graphs->profiles & PI_PROFILE_EDGE ? PI_WHEN_EDGES : 0) |
         (graphs->profiles & PI_PROFILE_PATH ? PI_WHEN_PATHS : 0) |
         (graphs->count ? PI_WHEN_GRAPHS : 0);
}

void pi_write_graph_rows(struct pi_output *output, enum pi_file_id file,
                         const struct pi_graphs *graphs, struct pi_arena *arena) {
  static void (*const write_rows[PI_FILE_COUNT])(
      struct graph_writer *, const struct pi_graph_sum *) = {[PI_FILE_NODES] = write_nodes,
                                                             [PI_FILE_EDGES] = write_edges,
                                                             [PI_FILE_PATHS] = write_paths,
                                                             [PI_FILE_CODE] = write_code};
  struct graph_writer writer = {
      output, arena, {.arena = arena}, {.arena = arena}, {.arena = arena}};
  for (size_t i = 0; file == PI_FILE_SOURCES && i < graphs->source_count; i++)
    pi_write_row(&output->writer, &(struct pi_source_cells){.file = graphs->sources[i].file,
                                                            .hash = graphs->sources[i].hash});
  for (size_t i = 0; write_rows[file] && i < graphs->count; i++) {
    const struct pi_graph_sum *graph = graphs->sums[i];
    /* The letter keeps a spreadsheet from reading the digits as a number and rounding them. */
    char hash[] = "g0123456789abcdef";
    for (unsigned digit = 0; digit < 16; digit++)
      hash[16 - digit] = "0123456789abcdef"[graph->entry.key >> 4 * digit & 15];
    struct pi_subject subject = pi_subject_of(graph->entry.owner);
    subject.graph_hash = hash;
    pi_writer_set_subject(&output->writer, subject);
    write_rows[file](&writer, graph);
  }
}
