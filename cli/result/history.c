#include "cli/result/history.h"

#include "cli/base/message.h"
#include "cli/base/order.h"
#include "cli/result/facts.h"

#include <string.h>

static struct result *keeper; /* of the histories and their text */

static struct moment moment_of(const char *directory, const struct result *facts) {
  int64_t start_ns = facts_number(facts, PI_FACT_START_NS);
  int64_t elapsed_ns = facts_number(facts, PI_FACT_ELAPSED_NS);
  return (struct moment){value_sum(MAX(start_ns, 0), MAX(elapsed_ns, 0)),
                         store_text(keeper, directory), .label = ""};
}

static int by_number(gconstpointer first, gconstpointer second) {
  const struct moment *a = first, *b = second;
  return ASCENDING(a->number, b->number);
}

/* The process may be thinning them out just now. */
static void add_snapshots(GArray *moments, const char *directory) {
  g_autofree char *folder = g_build_filename(directory, PI_SNAPSHOTS, NULL);
  g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
  for (const char *name; entries && (name = g_dir_read_name(entries));) {
    gint64 number;
    if (!g_ascii_string_to_signed(name, 10, 1, G_MAXINT64 - 1, &number, NULL))
      continue;
    g_autofree char *snapshot = g_build_filename(folder, name, NULL);
    g_autofree char *path = g_build_filename(snapshot, pi_schemas[PI_FILE_RUN].name, NULL);
    FILE *file = fopen(path, "re");
    if (!file)
      continue;
    struct result *facts = facts_read_file(path, file);
    struct moment moment = moment_of(snapshot, facts);
    moment.label = store_text(keeper, result_fact(facts, pi_facts[PI_FACT_LABEL].name));
    moment.number = number;
    g_array_append_val(moments, moment);
    result_free(facts);
  }
  g_array_sort(moments, by_number);
}

/* Where a process's own files are those of its newest snapshot, that stands for them: it stays. */
static struct history *read_history(const char *directory) {
  struct result *facts = facts_read(directory);
  g_autoptr(GArray) moments = g_array_new(FALSE, FALSE, sizeof(struct moment));
  struct moment start = {MAX(facts_number(facts, PI_FACT_START_NS), 0), .label = ""};
  struct moment end = moment_of(directory, facts);
  g_array_append_val(moments, start);
  add_snapshots(moments, directory);
  if (moments->len == 1 ||
      end.wall_ns > g_array_index(moments, struct moment, moments->len - 1).wall_ns)
    g_array_append_val(moments, end);
  struct history *history = PI_NEW(store_arena(keeper), struct history, 1);
  const struct moment *first =
      pi_arena_copy(store_arena(keeper), moments->data, moments->len * sizeof *first);
  *history = (struct history){store_text(keeper, directory),
                              store_text(keeper, result_fact(facts, "job")),
                              store_text(keeper, result_fact(facts, "ended")),
                              first,
                              first + moments->len - 1,
                              first->wall_ns,
                              first[moments->len - 1].wall_ns};
  result_free(facts);
  return history;
}

GPtrArray *histories_read(const GPtrArray *directories) {
  keeper = keeper ? keeper : result_new();
  GPtrArray *histories = g_ptr_array_new();
  g_autoptr(GHashTable) jobs = g_hash_table_new(NULL, NULL); /* each to its first history */
  for (unsigned i = 0; i < directories->len; i++) {
    progress_show("listing snapshots", i, directories->len);
    struct history *history = read_history(directories->pdata[i]);
    struct history *first = g_hash_table_lookup(jobs, history->job);
    if (!first)
      g_hash_table_insert(jobs, (char *)history->job, first = history);
    first->launch_ns = MIN(first->launch_ns, history->launch_ns);
    first->finish_ns = MAX(first->finish_ns, history->finish_ns);
    g_ptr_array_add(histories, history);
  }
  for (unsigned i = 0; i < histories->len; i++) {
    struct history *history = histories->pdata[i];
    const struct history *first = g_hash_table_lookup(jobs, history->job);
    history->launch_ns = first->launch_ns;
    history->finish_ns = first->finish_ns;
  }
  progress_clear();
  return histories;
}

void histories_forget(void) {
  g_clear_pointer(&keeper, result_free);
}

bool history_has_snapshots(const struct history *history) {
  return history->first[1].number != 0;
}

const struct moment *history_nearest(const struct history *history, int64_t wall_ns) {
  const struct moment *moment = history->first;
  while (moment < history->last && moment[1].wall_ns - wall_ns <= wall_ns - moment->wall_ns)
    moment++;
  return moment;
}

double history_seconds(const struct history *history, const struct moment *moment) {
  return (double)(moment->wall_ns - history->launch_ns) / 1e9;
}
