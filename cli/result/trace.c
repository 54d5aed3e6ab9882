#include "cli/result/trace.h"

#include "cli/base/message.h"
#include "cli/result/columns.h"
#include "cli/result/facts.h"
#include "cli/result/window.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define PREFIX (pi_schemas[PI_FILE_TRACE].name)
#define SUFFIX ".csv"

struct reader {
  const struct result *result;
  void (*visit)(const struct trace_call *call, void *context);
  void *context;
  const char *thread;
  bool starts_thread;
  int time; /* the index of that measure */
  int64_t from_ns, to_ns;
  struct columns columns;
  int64_t *values;
};

static int is_trace(const struct dirent *entry) {
  return g_str_has_prefix(entry->d_name, PREFIX) && g_str_has_suffix(entry->d_name, SUFFIX);
}

static GPtrArray *traced_threads(const char *directory) {
  struct dirent **entries;
  int count = scandir(directory, &entries, is_trace, versionsort);
  if (count < 0)
    die("cannot read %s: %s", directory, strerror(errno));
  GPtrArray *threads = g_ptr_array_new_with_free_func(g_free);
  for (int i = 0; i < count; i++) {
    const char *thread = entries[i]->d_name + strlen(PREFIX);
    g_ptr_array_add(threads, g_strndup(thread, strlen(thread) - strlen(SUFFIX)));
    free(entries[i]);
  }
  free((void *)entries);
  return threads;
}

bool trace_exists(const char *directory) {
  g_autoptr(GPtrArray) threads = traced_threads(directory);
  return threads->len > 0;
}

static void read_header(const struct sheet *sheet, void *context) {
  struct reader *reader = context;
  columns_bind(&reader->columns, PI_FILE_TRACE, sheet, reader->result, false);
}

static void read_row(const struct sheet *sheet, void *context) {
  struct reader *reader = context;
  columns_read(&reader->columns, sheet);
  const struct pi_trace_cells *cells = reader->columns.cells;
  if (cells->timestamp_ns < reader->from_ns || cells->timestamp_ns >= reader->to_ns)
    return;
  for (unsigned i = 0; i < cells->cost.figure_count; i++)
    reader->values[i] = cells->cost.figures[i].value[INCLUSIVE];
  struct trace_call call = {.thread = reader->thread,
                            .function = cells->function,
                            .timestamp_ns = cells->timestamp_ns,
                            .depth = cells->depth,
                            .time_ns = reader->time < 0 ? MISSING : reader->values[reader->time],
                            .return_ns = cells->return_ns,
                            .values = reader->values,
                            .starts_thread = reader->starts_thread};
  reader->starts_thread = false;
  reader->visit(&call, reader->context);
}

/* A process that runs rewrites the end of its trace, and one that was killed may have stopped in
 * mid-row. So such a file is read at once, up to its last whole row. */
static void read_growing(const char *path, struct sheet_handler handler) {
  g_autofree char *text = NULL;
  g_autoptr(GError) error = NULL;
  size_t size;
  if (!g_file_get_contents(path, &text, &size, &error))
    die("%s", error->message);
  const char *last = memrchr(text, '\n', size);
  if (!last)
    return;
  handler.file = fmemopen(text, (size_t)(last + 1 - text), "r");
  sheet_read(path, &handler);
}

void trace_read(const char *directory, const struct result *result,
                void (*visit)(const struct trace_call *call, void *context), void *context) {
  g_autoptr(GPtrArray) threads = traced_threads(directory);
  g_autofree int64_t *values = g_new(int64_t, result->measures->len);
  const struct span *span = window_spans() ? g_hash_table_lookup(window_spans(), directory) : NULL;
  struct reader reader = {.result = result,
                          .visit = visit,
                          .context = context,
                          .time = result_measure(result, "time_ns"),
                          .from_ns = span && span->from->directory ? span->from->wall_ns : 0,
                          .to_ns = span && span->to->number ? span->to->wall_ns : INT64_MAX,
                          .values = values};
  g_autofree char *ended = facts_read_one(directory, "ended");
  for (unsigned i = 0; i < threads->len; i++) {
    reader.thread = threads->pdata[i];
    reader.starts_thread = true;
    g_autofree char *name = g_strconcat(PREFIX, reader.thread, SUFFIX, NULL);
    g_autofree char *path = g_build_filename(directory, name, NULL);
    struct sheet_handler handler = {
        .header = read_header, .row = read_row, .context = &reader, .activity = name};
    if (strcmp(ended, "running") == 0)
      read_growing(path, handler);
    else
      sheet_read(path, &handler);
  }
  columns_clear(&reader.columns);
  progress_clear();
}
