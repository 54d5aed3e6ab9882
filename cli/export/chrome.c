#include "cli/export/chrome.h"

#include "cli/base/message.h"
#include "cli/result/facts.h"
#include "cli/result/load.h"
#include "cli/result/trace.h"
#include "common/results/csv.h"

#include <json.h>
#include <stdio.h>
#include <string.h>

struct writer {
  const struct result *result;
  GHashTable *encoded;
  GPtrArray *keys; /* for each measure */
  int64_t origin_ns;
  unsigned process, thread;
};

static const char *encode(struct writer *writer, const char *text) {
  char *encoded = g_hash_table_lookup(writer->encoded, text);
  if (!encoded) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    json_object *string = json_object_new_string(valid);
    encoded = g_strdup(json_object_to_json_string(string));
    json_object_put(string);
    g_hash_table_insert(writer->encoded, g_strdup(text), encoded);
  }
  return encoded;
}

static void print_name(struct writer *writer, const char *kind, const char *name) {
  printf("{\"ph\":\"M\",\"name\":\"%s\",\"pid\":%u,\"tid\":%u,\"args\":{\"name\":%s}}", kind,
         writer->process, writer->thread, encode(writer, name));
}

static void start_thread(struct writer *writer, const char *thread) {
  writer->thread++;
  const char *given = result_thread_name(writer->result, thread);
  g_autofree char *name = g_strdup_printf("thread %s %s", thread, given);
  fputs(",\n", stdout);
  print_name(writer, "thread_name", g_strchomp(name));
}

/* With printf, formatting was half the time of an export. */
static void put_number(const char *before, uint64_t number) {
  char digits[PI_NUMBER_SIZE];
  fputs_unlocked(before, stdout);
  fwrite_unlocked(digits, 1, (size_t)(pi_format_number(digits, number) - digits), stdout);
}

static void put_microseconds(const char *before, uint64_t ns) {
  put_number(before, ns / 1000);
  put_number(ns % 1000 < 10 ? ".00" : ns % 1000 < 100 ? ".0" : ".", ns % 1000);
}

/* A slice spans the wall clock, so that it holds its callees. Its time_ns, which lacks the probes'
 * cost, is among its arguments. */
static void print_call(const struct trace_call *call, void *context) {
  struct writer *writer = context;
  if (call->starts_thread)
    start_thread(writer, call->thread);
  int64_t start = call->timestamp_ns - writer->origin_ns;
  int64_t duration = MAX(call->return_ns - call->timestamp_ns, MAX(call->time_ns, 0));
  fputs_unlocked(",\n{\"ph\":\"X\",\"name\":", stdout);
  fputs_unlocked(encode(writer, call->function), stdout);
  put_number(",\"pid\":", writer->process);
  put_number(",\"tid\":", writer->thread);
  put_microseconds(start < 0 ? ",\"ts\":-" : ",\"ts\":", (uint64_t)ABS(start));
  put_microseconds(",\"dur\":", (uint64_t)duration);
  fputs_unlocked(",\"args\":{", stdout);
  const char *separator = "";
  for (unsigned i = 0; i < writer->keys->len; i++)
    if (call->values[i] != MISSING) {
      fputs_unlocked(separator, stdout);
      fputs_unlocked(writer->keys->pdata[i], stdout);
      put_number(":", (uint64_t)call->values[i]);
      separator = ",";
    }
  fputs_unlocked("}}", stdout);
}

static void print_process(struct writer *writer, const char *directory) {
  struct result *result = result_load_one(directory, LOAD_SITES);
  g_autoptr(GPtrArray) keys = g_ptr_array_new();
  for (unsigned i = 0; i < result->measures->len; i++)
    g_ptr_array_add(keys, (char *)encode(writer, result->measures->pdata[i]));
  writer->result = result;
  writer->keys = keys;
  const char *rank = result_fact(result, "rank");
  g_autofree char *name =
      g_strdup_printf("%s (%s %s)", result_fact(result, "command"), *rank ? "rank" : "pid",
                      *rank ? rank : result_fact(result, "pid"));
  fputs(writer->process++ ? ",\n" : "\n", stdout);
  print_name(writer, "process_name", name);
  trace_read(directory, result, print_call, writer);
  result_free(result);
}

/* Times count from the first start, as a double cannot hold nanoseconds since 1970. */
static int64_t earliest_start(const GPtrArray *directories) {
  int64_t earliest = INT64_MAX;
  for (unsigned i = 0; i < directories->len; i++) {
    g_autofree char *start = facts_read_one(directories->pdata[i], "start_ns");
    earliest = MIN(earliest, MAX(g_ascii_strtoll(start, NULL, 10), 0));
  }
  return earliest;
}

void export_chrome(const GPtrArray *directories) {
  g_autoptr(GPtrArray) traced = g_ptr_array_new();
  for (unsigned i = 0; i < directories->len; i++)
    if (trace_exists(directories->pdata[i]))
      g_ptr_array_add(traced, directories->pdata[i]);
  if (traced->len == 0)
    die("%s has no trace; run with PAPIINSTR_TRACE=1, or a PAPIINSTR_TRACE_ABOVE that some call "
        "exceeds, and export the run itself, not a merged sum",
        (char *)directories->pdata[0]);
  if (traced->len < directories->len)
    say("results without a trace are left out: %u", directories->len - traced->len);
  g_autoptr(GHashTable) encoded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  struct writer writer = {.encoded = encoded, .origin_ns = earliest_start(traced)};
  fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", stdout);
  for (unsigned i = 0; i < traced->len; i++)
    print_process(&writer, traced->pdata[i]);
  fputs("\n]}\n", stdout);
}
