#include "cli/html/sources.h"

#include "cli/base/message.h"
#include "cli/base/order.h"
#include "cli/html/block.h"
#include "cli/view/places.h"
#include "cli/view/source.h"

#include <inttypes.h>
#include <string.h>

/* Lines kept around a node's line, and the longest gap between two that is filled in. */
#define CONTEXT 3
#define LONGEST_GAP 200
#define LONGEST_LINE 500

struct span {
  int64_t first, last;
};

static gint by_first(gconstpointer first, gconstpointer second) {
  int64_t a = ((const struct span *)first)->first, b = ((const struct span *)second)->first;
  return ASCENDING(a, b);
}

static GHashTable *new_spans_by_file(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
}

static GArray *spans_in(GHashTable *files, const char *file) {
  if (!g_hash_table_contains(files, file))
    g_hash_table_insert(files, (char *)file, g_array_new(FALSE, FALSE, sizeof(struct span)));
  return g_hash_table_lookup(files, file);
}

static void add_place(GHashTable *files, struct place place) {
  if (place.line > 0 && place.line <= INT32_MAX)
    g_array_append_vals(spans_in(files, place.file),
                        &(struct span){place.line - CONTEXT, place.line + CONTEXT}, 1);
}

static void add_node(gpointer number, gpointer node, gpointer files) {
  (void)number;
  const GArray *covered = ((struct node_places *)node)->covered;
  for (unsigned i = 0; i < covered->len; i++)
    add_place(files, g_array_index(covered, struct place, i));
}

/* `spans` are one function's, so what lies between them is its text too. */
static void add_without_gaps(gpointer file, gpointer array, gpointer files) {
  GArray *spans = array;
  g_array_sort(spans, by_first);
  for (unsigned i = 0; i + 1 < spans->len; i++) {
    struct span *span = &g_array_index(spans, struct span, i);
    if (span[1].first - span->last <= LONGEST_GAP)
      span->last = span[1].last;
  }
  g_array_append_vals(spans_in(files, file), spans->data, spans->len);
}

static void add_function(GHashTable *files, const struct function *function,
                         const GPtrArray *lines) {
  g_autoptr(GHashTable) own_files = new_spans_by_file();
  for (const struct graph *graph = function->graphs; graph; graph = graph->next) {
    g_autoptr(GHashTable) places = places_of(graph);
    g_hash_table_foreach(places, add_node, own_files);
  }
  for (unsigned i = 0; i < lines->len; i++) {
    const struct source_line *row = lines->pdata[i];
    add_place(own_files, (struct place){row->source_file, row->line});
  }
  if (lines->len > 0)
    add_place(own_files, (struct place){function->file, function->line});
  g_hash_table_foreach(own_files, add_without_gaps, files);
}

static GHashTable *spans_by_file(const struct result *result) {
  GHashTable *files = new_spans_by_file();
  g_autoptr(GPtrArray) lines = lines_by_function(result);
  for (unsigned i = 0; i < result->functions->len; i++)
    add_function(files, result->functions->pdata[i], lines->pdata[i]);
  return files;
}

static void put_line(json_object *lines, int64_t number, const char *line) {
  g_autofree char *text = g_utf8_make_valid(line, (gssize)strnlen(line, LONGEST_LINE));
  g_autofree char *key = g_strdup_printf("%" PRId64, number);
  put_text(lines, key, text);
}

static void put_lines(json_object *lines, char **text, GArray *spans) {
  int64_t number = 0;
  g_array_sort(spans, by_first);
  for (unsigned i = 0; i < spans->len; i++) {
    const struct span *span = &g_array_index(spans, struct span, i);
    while (number < span->last && text[number])
      if (++number >= span->first)
        put_line(lines, number, text[number - 1]);
  }
}

void append_sources(GString *page, const struct result *result, const GPtrArray *directories) {
  g_autoptr(GHashTable) files = spans_by_file(result);
  json_object *sources = json_object_new_array();
  g_autofree char *example = NULL;
  unsigned missing = 0;
  GHashTableIter iterator;
  g_hash_table_iter_init(&iterator, files);
  for (gpointer name, spans; g_hash_table_iter_next(&iterator, &name, &spans);) {
    json_object *source = push(sources, json_object_new_object());
    struct source_text *text = source_text_find(result, name, directories);
    put_text(source, "file", name);
    put_text(source, "problem", text->problem ? text->problem : "");
    if (text->lines)
      put_lines(put(source, "lines", json_object_new_object()), text->lines, spans);
    else if (missing++ == 0)
      example = g_strdup(text->problem);
    source_text_free(text);
  }
  append_block(page, sources, "sources");
  if (example)
    say("%s Source files left out: %u", example, missing);
}
