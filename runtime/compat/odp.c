/* The files of ODP's preload tool: profile_THREAD_CHUNK.csv. */
#include "runtime/base/options.h"
#include "runtime/output/measures.h"
#include "runtime/output/files.h"
#include "runtime/output/traces.h"
#include "runtime/process/extension.h"

#include <stdio.h>
#include <string.h>

enum {
  ROWS_IN_A_CHUNK = 50000
};

static int (*odp_thread_id)(void);

static void connect_unit(const struct pi_unit *unit) {
  if (unit->thread_number)
    __atomic_store_n(&odp_thread_id, unit->thread_number, __ATOMIC_RELAXED);
}

static void disconnect_unit(const struct pi_unit *unit) {
  if (unit->thread_number)
    __atomic_store_n(&odp_thread_id, NULL, __ATOMIC_RELAXED);
}

/* ODP's inline API is `__odp_name` behind a macro. */
static const char *api_name(const struct pi_function *function) {
  const char *name = function->description->name;
  return strncmp(name, "__odp", strlen("__odp")) == 0 ? name + 2 : name;
}

/* odp_thread_id crashes on a thread that has not called odp_init_local, or has called
 * odp_term_local. These parts of the API need such a thread themselves. */
static bool needs_odp_thread(const char *name) {
  static const char *const prefixes[] = {
      "odp_schedule", "odp_queue_", "odp_pktin_", "odp_pktout_", "odp_pktio_",  "odp_buffer_",
      "odp_packet_",  "odp_event_", "odp_pool_",  "odp_timer_",  "odp_crypto_", "odpdrv_"};
  if (strstr(name, "_init"))
    return false;
  for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
    if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0)
      return true;
  return false;
}

static void seek_thread(struct pi_trace *trace, const struct pi_function *returning) {
  int (*thread_id)(void) = __atomic_load_n(&odp_thread_id, __ATOMIC_RELAXED);
  if (!thread_id || !needs_odp_thread(api_name(returning)))
    return;
  trace->watch = NULL;
  int id = thread_id();
  if (id >= 0)
    trace->second_thread = (uint64_t)id;
}

static void write_rows(struct pi_csv *csv, const struct pi_batch *batch, size_t first, size_t end) {
  struct pi_output output;
  pi_output_start(&output, &batch->clock);
  for (size_t i = first; i < end; i++) {
    const struct pi_traced_call *call = pi_batch_call(batch, i);
    struct cost cost = pi_cost_of_call(&output, call, batch->counting);
    pi_csv_number(csv, (int64_t)pi_trace_wall_ns(batch, call->began));
    pi_csv_number(csv, cost.figures[PI_REAL_CYCLES].value[INCLUSIVE]);
    pi_csv_text(csv, api_name(call->site->function));
    for (unsigned event = PI_TIME_MEASURES; event < cost.figure_count; event++)
      pi_csv_number(csv, cost.figures[event].value[INCLUSIVE]);
    pi_csv_end_row(csv);
  }
}

/* Gives the chunk the next number that no other run or thread has taken. */
static bool publish_chunk(struct pi_trace *trace, const char *name) {
  for (;;) {
    char chunk[PI_FILE_NAME_SIZE];
    snprintf(chunk, sizeof chunk, "profile_%llu_%llu.csv", (unsigned long long)trace->second_thread,
             (unsigned long long)trace->second.chunk++);
    enum pi_move moved = pi_file_publish_as(pi_options.odp_directory, name, chunk);
    if (moved != PI_NAME_TAKEN)
      return moved == PI_MOVED;
  }
}

static void write_chunks(struct pi_trace *trace, const struct pi_batch *batch, bool publish) {
  struct pi_trace_file *file = &trace->second;
  char name[PI_FILE_NAME_SIZE];
  pi_unique_file_name(name, "profile", trace->thread);
  for (size_t done = 0; !file->failed && (done < batch->count || (publish && file->rows));) {
    size_t room = ROWS_IN_A_CHUNK - file->rows;
    size_t end = batch->count - done < room ? batch->count : done + room;
    struct pi_file out;
    if (pi_file_open(&out, pi_options.odp_directory, name,
                     file->rows ? PI_APPEND_HIDDEN : PI_CREATE_HIDDEN))
      write_rows(&out.csv, batch, done, end);
    file->rows += end - done;
    done = end;
    file->failed = !pi_file_close(&out, PI_KEEP_NAME);
    if (!file->failed && (file->rows == ROWS_IN_A_CHUNK || publish)) {
      file->failed = !publish_chunk(trace, name);
      file->rows = 0;
    }
  }
}

static void start(void) {
  if (!pi_options.odp_directory)
    return;
  pi_traces_start(write_chunks);
  pi_trace_sink.watch = seek_thread;
}

static const struct pi_extension odp = {start, connect_unit, disconnect_unit};
PI_EXTEND_WITH(odp);
