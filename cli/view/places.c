#include "cli/view/places.h"

#include "cli/base/text.h"

#include <string.h>

static int64_t number_in(const char *text) {
  return g_ascii_strtoll(text, NULL, 10);
}

static void free_node(gpointer node) {
  g_array_unref(((struct node_places *)node)->covered);
  g_free(node);
}

/* The file that a node is first named with is the one that it starts in. */
static struct node_places *node_in(GHashTable *places, int64_t number, const char *file) {
  struct node_places *node = g_hash_table_lookup(places, &number);
  if (!node) {
    node = g_new(struct node_places, 1);
    *node = (struct node_places){{file, 0}, g_array_new(FALSE, FALSE, sizeof(struct place))};
    g_hash_table_insert(places, g_memdup2(&number, sizeof number), node);
  }
  return node;
}

static void add_code(GHashTable *places, const struct code *code) {
  GArray *covered = node_in(places, code->node, code->source_file)->covered;
  g_auto(GStrv) lines = g_strsplit(code->lines, " ", -1);
  for (char **line = lines; *line; line++)
    if (number_in(*line) > 0)
      g_array_append_vals(covered, &(struct place){code->source_file, number_in(*line)}, 1);
}

/* Format 1 has no rows of code, so there a node covers only the line that it starts on. */
static void set_start(struct node_places *node, int64_t line) {
  node->start.line = MAX(line, 0);
  if (line > 0 && node->covered->len == 0)
    g_array_append_val(node->covered, node->start);
}

static void add_steps(GHashTable *places, const struct path *path) {
  g_auto(GStrv) numbers = g_strsplit(path->nodes, " ", -1);
  g_auto(GStrv) lines = g_strsplit(path->lines, " ", -1);
  for (size_t i = 0; numbers[i] && lines[i]; i++)
    set_start(node_in(places, number_in(numbers[i]), path->graph->function->file),
              number_in(lines[i]));
}

GHashTable *places_of(const struct graph *graph) {
  GHashTable *places = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, free_node);
  for (unsigned i = 0; i < graph->code->len; i++)
    add_code(places, graph->code->pdata[i]);
  for (unsigned i = 0; i < graph->nodes->len; i++) {
    const struct node *row = graph->nodes->pdata[i];
    const char *file = *row->source_file ? row->source_file : graph->function->file;
    struct node_places *node = node_in(places, row->number, file);
    node->start.file = file;
    set_start(node, row->line);
  }
  for (unsigned i = 0; i < graph->paths->len && graph->nodes->len == 0; i++)
    add_steps(places, graph->paths->pdata[i]);
  return places;
}

const struct node_places *places_of_node(GHashTable *places, int64_t number) {
  return node_in(places, number, "");
}

struct place place_of_edge(GHashTable *places, const struct edge *edge) {
  const struct node_places *node = places_of_node(places, edge->from);
  bool branches = *edge_label(edge) && node->covered->len > 0;
  return branches ? g_array_index(node->covered, struct place, node->covered->len - 1)
                  : node->start;
}

static bool is_same_place(const struct place *a, const struct place *b) {
  return a->line == b->line && strcmp(a->file, b->file) == 0;
}

static void append_unless_repeated(GArray *run, struct place place) {
  if (place.line > 0 &&
      (run->len == 0 || !is_same_place(&place, &g_array_index(run, struct place, run->len - 1))))
    g_array_append_val(run, place);
}

/* The line that each step starts on. */
static GArray *starts_of(const struct path *path) {
  g_auto(GStrv) lines = g_strsplit(path->lines, " ", -1);
  g_auto(GStrv) files = g_strsplit(path->source_files, ";", -1);
  bool has_files = g_strv_length(files) == g_strv_length(lines);
  GArray *run = g_array_new(FALSE, FALSE, sizeof(struct place));
  for (size_t i = 0; lines[i]; i++) {
    const char *file =
        has_files && *files[i] ? g_intern_string(files[i]) : path->graph->function->file;
    append_unless_repeated(run, (struct place){file, number_in(lines[i])});
  }
  return run;
}

GArray *places_of_path(const struct path *path) {
  if (path->graph->code->len == 0)
    return starts_of(path);
  g_autoptr(GHashTable) places = places_of(path->graph);
  GArray *run = g_array_new(FALSE, FALSE, sizeof(struct place));
  g_auto(GStrv) numbers = g_strsplit(path->nodes, " ", -1);
  for (char **number = numbers; *number; number++) {
    const GArray *covered = places_of_node(places, number_in(*number))->covered;
    for (unsigned i = 0; i < covered->len; i++)
      append_unless_repeated(run, g_array_index(covered, struct place, i));
  }
  return run;
}

GPtrArray *lines_by_function(const struct result *result) {
  GPtrArray *lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
  while (lists->len < result->functions->len)
    g_ptr_array_add(lists, g_ptr_array_new());
  for (unsigned i = 0; i < result->lines->len; i++) {
    struct source_line *row = result->lines->pdata[i];
    g_ptr_array_add(lists->pdata[row->function->index], row);
  }
  return lists;
}

char *path_lines(const struct path *path) {
  g_autoptr(GArray) starts = starts_of(path);
  const char *file = path->graph->function->file;
  GString *text = g_string_new(NULL);
  for (unsigned i = 0; i < starts->len; i++) {
    struct place place = g_array_index(starts, struct place, i);
    g_autofree char *step = strcmp(place.file, file) == 0
                                ? g_strdup_printf("%" G_GINT64_FORMAT, place.line)
                                : text_place(place.file, place.line);
    g_string_append_printf(text, "%s%s", i ? " " : "", step);
    file = place.file;
  }
  return g_string_free(text, FALSE);
}

char *path_route(const struct path *path) {
  GString *route = g_string_new(NULL);
  if (*path->start && strcmp(path->start, "entry") != 0)
    g_string_append_printf(route, "(%s) ", path->start);
  g_autofree char *lines = path_lines(path);
  g_string_append(route, lines);
  if (*path->end && strcmp(path->end, "exit") != 0)
    g_string_append_printf(route, " (%s)", path->end);
  return g_string_free(route, FALSE);
}

const char *edge_label(const struct edge *edge) {
  return *edge->label || strcmp(edge->kind, "next") == 0 ? edge->label : edge->kind;
}
