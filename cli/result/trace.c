#include "cli/result/trace.h"

#include "cli/base/message.h"
#include "cli/result/sheet.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define PREFIX "trace-"
#define SUFFIX ".csv"

struct reader {
  const struct result *result;
  void (*visit)(const struct trace_call *call, void *context);
  void *context;
  const char *thread;
  int timestamp, function, depth, time, returned;
  int *columns;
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
  reader->timestamp = sheet_column(sheet, "timestamp_ns");
  reader->function = sheet_column(sheet, "function");
  reader->depth = sheet_column(sheet, "depth");
  reader->returned = sheet_optional_column(sheet, "return_ns");
  reader->time = sheet_optional_column(sheet, "time_ns");
  for (unsigned i = 0; i < reader->result->measures->len; i++)
    reader->columns[i] = sheet_optional_column(sheet, reader->result->measures->pdata[i]);
}

static void read_row(const struct sheet *sheet, void *context) {
  struct reader *reader = context;
  for (unsigned i = 0; i < reader->result->measures->len; i++)
    reader->values[i] = sheet_optional_number(sheet, reader->columns[i]);
  struct trace_call call = {.thread = reader->thread,
                            .function = sheet_text(sheet, reader->function),
                            .timestamp_ns = sheet_number(sheet, reader->timestamp),
                            .depth = sheet_number(sheet, reader->depth),
                            .time_ns = sheet_optional_number(sheet, reader->time),
                            .return_ns = sheet_optional_number(sheet, reader->returned),
                            .values = reader->values};
  reader->visit(&call, reader->context);
}

void trace_read(const char *directory, const struct result *result,
                void (*visit)(const struct trace_call *call, void *context), void *context) {
  g_autoptr(GPtrArray) threads = traced_threads(directory);
  g_autofree int *columns = g_new(int, result->measures->len);
  g_autofree int64_t *values = g_new(int64_t, result->measures->len);
  struct reader reader = {
      .result = result, .visit = visit, .context = context, .columns = columns, .values = values};
  for (unsigned i = 0; i < threads->len; i++) {
    reader.thread = threads->pdata[i];
    g_autofree char *name = g_strconcat(PREFIX, reader.thread, SUFFIX, NULL);
    g_autofree char *path = g_build_filename(directory, name, NULL);
    sheet_read(path,
               &(struct sheet_handler){
                   .header = read_header, .row = read_row, .context = &reader, .activity = name});
  }
  progress_clear();
}
