#include "cli/top/watch.h"

#include "cli/base/message.h"
#include "cli/result/history.h"
#include "cli/result/load.h"

#define POLLS_IN_INTERVAL 10
#define LONGEST_POLL_MS 200
#define SILENT_NS                                                                                  \
  INT64_C(5000000000) /* besides three intervals; after it a process counts as gone */

/* One that cannot be seen has to show that it lives by writing. */
static bool is_alive(struct watch *watch, const struct running *process) {
  int64_t now_ns = g_get_real_time() * 1000;
  if (process->presence == PROCESS_HERE)
    watch->last_seen_ns = now_ns + watch->poll_ms * INT64_C(2000000);
  return process->interval_ns > 0 &&
         (process->presence == PROCESS_HERE ||
          ((process->presence == PROCESS_ELSEWHERE || process->written_ns > watch->last_seen_ns) &&
           (now_ns - process->written_ns) / 3 < process->interval_ns + SILENT_NS / 3));
}

void watch_start(struct watch *watch) {
  watch->last_seen_ns = g_get_real_time() * 1000;
  g_autoptr(GPtrArray) processes = running_await(&watch->search);
  const struct running *example = NULL;
  for (unsigned i = 0; i < processes->len && !example; i++)
    example = is_alive(watch, processes->pdata[i]) ? processes->pdata[i] : NULL;
  const struct running *first = processes->pdata[0];
  if (!example && first->interval_ns <= 0 && first->presence != PROCESS_SEEMS_GONE)
    die("process %" G_GINT64_FORMAT " has no interval to show; start it with PAPIINSTR_INTERVAL=1",
        first->pid);
  if (!example)
    die_of_nothing_running(&watch->search, first);
  watch->poll_ms =
      (int)CLAMP(example->interval_ns / POLLS_IN_INTERVAL / 1000000, 1, LONGEST_POLL_MS);
  watch->shown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  watch->each = g_ptr_array_new_with_free_func((GDestroyNotify)result_free);
}

/* Snapshots that were asked for may come between those of the interval. Half of one is enough, as
 * the process may have been late with the one before. */
static bool is_interval(const struct running *process, int64_t from_ns, int64_t to_ns) {
  return to_ns - from_ns >= process->interval_ns / 2;
}

static int64_t shown_until(const struct watch *watch, const struct running *process) {
  const int64_t *shown_ns = g_hash_table_lookup(watch->shown, process->directory);
  return shown_ns ? *shown_ns : process->start_ns;
}

/* One table waits for all processes, but not for ever for one that is stopped. */
static bool is_due(struct watch *watch, const GPtrArray *alive) {
  unsigned ready = 0;
  int64_t interval_ns = 0;
  for (unsigned i = 0; i < alive->len; i++) {
    const struct running *process = alive->pdata[i];
    ready += process->is_at_snapshot &&
             is_interval(process, shown_until(watch, process), process->written_ns);
    interval_ns = MAX(interval_ns, process->interval_ns);
  }
  if (!ready)
    return false;
  if (!watch->first_ready_us)
    watch->first_ready_us = g_get_monotonic_time();
  return ready == alive->len || g_get_monotonic_time() - watch->first_ready_us > interval_ns / 1000;
}

/* From where the last table ended, or at first the newest interval. */
static struct span next_span(const struct watch *watch, const struct running *process,
                             const struct history *history) {
  struct span span = {history, history->last, history->last};
  span.to -= !span.to->number; /* the process's own files may change while they are read */
  if (g_hash_table_contains(watch->shown, process->directory)) {
    span.from = history_nearest(history, shown_until(watch, process));
    return span;
  }
  for (span.from = span.to;
       span.from > history->first && !is_interval(process, span.from->wall_ns, span.to->wall_ns);)
    span.from--;
  return span;
}

static void drop_interval(struct watch *watch) {
  if (watch->each->len > 1)
    result_free(watch->sum);
  g_ptr_array_set_size(watch->each, 0);
  watch->sum = NULL;
}

static void load_interval(struct watch *watch, const GPtrArray *directories, GHashTable *spans) {
  drop_interval(watch);
  for (unsigned i = 0; i < directories->len; i++) {
    g_autoptr(GPtrArray) one = g_ptr_array_new();
    g_ptr_array_add(one, directories->pdata[i]);
    g_ptr_array_add(watch->each, result_load_spans(one, spans, LOAD_SITES | LOAD_HISTOGRAMS));
  }
  watch->sum = directories->len > 1 ? result_load_spans(directories, spans, LOAD_HISTOGRAMS)
                                    : watch->each->pdata[0];
}

static bool advance(struct watch *watch, const GPtrArray *alive) {
  g_autoptr(GPtrArray) directories = g_ptr_array_new();
  for (unsigned i = 0; i < alive->len; i++)
    g_ptr_array_add(directories, ((struct running *)alive->pdata[i])->directory);
  g_autoptr(GPtrArray) histories = histories_read(directories);
  g_autoptr(GHashTable) spans = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
  g_ptr_array_set_size(directories, 0);
  watch->paused = 0;
  for (unsigned i = 0; i < alive->len; i++) {
    const struct running *process = alive->pdata[i];
    struct span span = next_span(watch, process, histories->pdata[i]);
    if (span.from >= span.to)
      continue;
    g_ptr_array_add(directories, process->directory);
    g_hash_table_insert(spans, process->directory, g_memdup2(&span, sizeof span));
    g_hash_table_insert(watch->shown, g_strdup(process->directory),
                        g_memdup2(&span.to->wall_ns, sizeof span.to->wall_ns));
    watch->until_s = history_seconds(span.history, span.to);
    watch->paused += process->is_paused;
  }
  if (directories->len)
    load_interval(watch, directories, spans);
  histories_forget();
  watch->first_ready_us = 0;
  return directories->len > 0;
}

bool watch_poll(struct watch *watch) {
  g_autoptr(GPtrArray) alive = running_find(&watch->search);
  for (unsigned i = alive->len; i-- > 0;)
    if (!is_alive(watch, alive->pdata[i]))
      g_ptr_array_remove_index(alive, i);
  watch->has_ended = alive->len == 0;
  return is_due(watch, alive) && advance(watch, alive);
}

void watch_clear(struct watch *watch) {
  drop_interval(watch);
  g_ptr_array_unref(watch->each);
  g_hash_table_unref(watch->shown);
  search_clear(&watch->search);
}
