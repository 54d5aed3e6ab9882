/* The files of ODP's preload tool: profile_THREAD_CHUNK.csv. */
#include "common/prefix.h"
#include "runtime/base/identity.h"
#include "runtime/base/options.h"
#include "runtime/output/traces.h"
#include "runtime/process/extension.h"
#include "runtime/sources/events.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
  ROWS_IN_A_CHUNK = 50000,
  LABEL_SIZE = 200,
};

static struct pi_folder store;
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
static const char *api_name(const char *name) {
  return pi_starts_with(name, "__odp") ? name + 2 : name;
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
    if (pi_starts_with(name, prefixes[i]))
      return true;
  return false;
}

static void seek_thread(struct pi_trace *trace, const struct pi_function *returning) {
  int (*thread_id)(void) = __atomic_load_n(&odp_thread_id, __ATOMIC_RELAXED);
  if (!thread_id || !needs_odp_thread(api_name(returning->description->name)))
    return;
  trace->watch = NULL;
  int id = thread_id();
  if (id >= 0)
    trace->label = (uint64_t)id;
}

static void write_row(struct pi_writer *writer, const void *row) {
  const struct pi_trace_cells *cells = row;
  pi_csv_number(writer->csv, cells->timestamp_ns);
  unsigned times = cells->cost.figure_count - pi_measuring.plan->event_count;
  pi_csv_number(writer->csv,
                times ? cells->cost.figures[PI_REAL_CYCLES].value[INCLUSIVE] : MISSING);
  pi_csv_text(writer->csv, api_name(cells->function));
  for (unsigned event = times; event < cells->cost.figure_count; event++)
    pi_csv_number(writer->csv, cells->cost.figures[event].value[INCLUSIVE]);
  pi_csv_end_row(writer->csv);
}

static struct pi_directory open_store(void) {
  return pi_open_folder(&store);
}

/* Until it is published, a chunk has a name that no other thread, process or host uses. */
static void name_chunk(char *name, const struct pi_trace_file *file) {
  int length =
      snprintf(name, PI_FILE_NAME_SIZE, "profile-%llu-", (unsigned long long)file->trace->thread);
  pi_process_label(name + length, LABEL_SIZE);
}

/* Gives the chunk the next number that no other run or thread has taken. A link fails if the name
 * is taken, on network file systems too; a rename would replace it. */
static bool publish_chunk(struct pi_trace_file *file, int directory, const char *hidden,
                          const char *name) {
  (void)name;
  for (;;) {
    char chunk[PI_FILE_NAME_SIZE];
    snprintf(chunk, sizeof chunk, "profile_%llu_%llu.csv", (unsigned long long)file->trace->label,
             (unsigned long long)file->number++);
    if (linkat(directory, hidden, directory, chunk, 0) == 0)
      return unlinkat(directory, hidden, 0) == 0;
    if (errno != EEXIST)
      return false;
  }
}

static const struct pi_trace_format chunks = {.most_rows = ROWS_IN_A_CHUNK,
                                              .open_directory = open_store,
                                              .name = name_chunk,
                                              .write_row = write_row,
                                              .publish = publish_chunk};

static const char *odp_events(void) {
  return pi_other_variable("ODP_INSTRUM_PAPI_EVENTS", PI_OPTION_TEXT);
}

__attribute__((constructor)) static void load_libraries(void) {
  const char *events = odp_events();
  if (events)
    pi_load_event_libraries(events);
}

/* PAPIINSTR_EVENTS and PAPIINSTR_DIR take precedence. */
static void preset_options(void) {
  pi_options.events = odp_events();
  pi_options.directory = pi_other_variable("ODP_INSTRUM_STORE_DIR", PI_OPTION_PATH);
  store.path = pi_absolute_path(pi_options.directory);
  pi_options.needs_every_call = store.path != NULL;
}

static void start(void) {
  if (!store.path)
    return;
  pi_folder_add(&store);
  pi_traces_add(&chunks);
  pi_trace_sink.watch = seek_thread;
}

static const struct pi_extension odp = {preset_options, start, connect_unit, disconnect_unit};
PI_EXTEND_WITH(odp);
