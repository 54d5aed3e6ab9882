#include "cli/html/sources.h"

#include "cli/base/message.h"
#include "cli/base/source.h"
#include "cli/html/block.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Lines kept around a node's line, and the longest gap between two that is filled in. */
#define CONTEXT 3
#define LONGEST_GAP 200
#define LONGEST_LINE 500

struct span {
  int64_t first, last;
};

static gint by_first(gconstpointer first, gconstpointer second) {
  int64_t a = ((const struct span *)first)->first, b = ((const struct span *)second)->first;
  return (a > b) - (a < b);
}

static void add_line(GArray *spans, int64_t line) {
  if (line <= 0 || line > INT32_MAX)
    return;
  struct span span = {line - CONTEXT, line + CONTEXT};
  g_array_append_val(spans, span);
}

static void add_graph(GArray *file_spans, const struct graph *graph) {
  g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(struct span));
  add_line(spans, graph->function->line);
  for (unsigned i = 0; i < graph->nodes->len; i++)
    add_line(spans, ((struct node *)graph->nodes->pdata[i])->line);
  for (unsigned i = 0; i < graph->paths->len && graph->nodes->len == 0; i++)
    for (const char *at = ((struct path *)graph->paths->pdata[i])->lines; at;
         at = strchr(at + (*at == ' '), ' '))
      add_line(spans, g_ascii_strtoll(at, NULL, 10));
  g_array_sort(spans, by_first);
  for (unsigned i = 0; i + 1 < spans->len; i++) {
    struct span *span = &g_array_index(spans, struct span, i);
    if (span[1].first - span->last <= LONGEST_GAP)
      span->last = span[1].last;
  }
  g_array_append_vals(file_spans, spans->data, spans->len);
}

/* Under each directory, the longest trailing part of the name that exists wins. */
static char *find_source(const char *name, const GPtrArray *directories) {
  for (unsigned i = 0; i < directories->len; i++) {
    for (const char *part = name; part; part = strchr(part + (*part == '/'), '/')) {
      g_autofree char *path = g_build_filename(directories->pdata[i], part, NULL);
      if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer(&path);
    }
  }
  return g_file_test(name, G_FILE_TEST_IS_REGULAR) ? g_strdup(name) : NULL;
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

static bool changed_since_run(const char *path, const struct result *result) {
  int64_t start_ns = g_ascii_strtoll(result_fact(result, "start_ns"), NULL, 10);
  struct stat status;
  return start_ns > 0 && stat(path, &status) == 0 && status.st_mtime > start_ns / 1000000000;
}

/* Returns whether the file could be read. */
static bool put_source(json_object *source, const char *name, GArray *spans,
                       const struct result *result, const GPtrArray *directories) {
  g_autofree char *path = find_source(name, directories);
  g_auto(GStrv) text = path ? source_lines(path) : NULL;
  if (!text)
    return false;
  put_lines(put(source, "lines", json_object_new_object()), text, spans);
  put(source, "newer", json_object_new_boolean(changed_since_run(path, result)));
  return true;
}

static GHashTable *spans_by_file(const struct result *result) {
  GHashTable *files =
      g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
  for (unsigned i = 0; i < result->graphs->len; i++) {
    const struct graph *graph = result->graphs->pdata[i];
    char *name = (char *)graph->function->file;
    if (!g_hash_table_contains(files, name))
      g_hash_table_insert(files, name, g_array_new(FALSE, FALSE, sizeof(struct span)));
    add_graph(g_hash_table_lookup(files, name), graph);
  }
  return files;
}

void append_sources(GString *page, const struct result *result, const GPtrArray *directories) {
  g_autoptr(GHashTable) files = spans_by_file(result);
  json_object *sources = json_object_new_array();
  const char *example = NULL;
  unsigned missing = 0;
  GHashTableIter iterator;
  g_hash_table_iter_init(&iterator, files);
  for (gpointer name, spans; g_hash_table_iter_next(&iterator, &name, &spans);) {
    json_object *source = push(sources, json_object_new_object());
    put_text(source, "file", name);
    if (!put_source(source, name, spans, result, directories)) {
      example = name;
      missing++;
    }
  }
  append_block(page, sources, "sources");
  if (example)
    say("cannot read the source file %s (%u in all); name its directory with --source-dir", example,
        missing);
}
