#include "cli/result/steps.h"

#include "cli/result/load.h"
#include "cli/result/window.h"

/* What each process has of the window. */
static GArray *whole_spans(const GPtrArray *directories) {
  GArray *spans = g_array_new(FALSE, FALSE, sizeof(struct span));
  g_autoptr(GPtrArray) histories = window_spans() ? NULL : histories_read(directories);
  for (unsigned i = 0; i < directories->len; i++) {
    const struct history *history = histories ? histories->pdata[i] : NULL;
    g_array_append_vals(spans,
                        history ? &(struct span){history, history->first, history->last}
                                : g_hash_table_lookup(window_spans(), directories->pdata[i]),
                        1);
  }
  return spans;
}

/* Takes the step off the front of each span. Null if no process has a part in it. */
static struct result *load_step(GArray *rest, const struct span *guide, const struct moment *end,
                                unsigned parts) {
  g_autoptr(GPtrArray) directories = g_ptr_array_new();
  g_autoptr(GHashTable) spans = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
  int64_t since_launch_ns = end->wall_ns - guide->history->launch_ns;
  for (unsigned i = 0; i < rest->len; i++) {
    struct span *span = &g_array_index(rest, struct span, i);
    const struct moment *to =
        history_nearest(span->history, span->history->launch_ns + since_launch_ns);
    to = end == guide->to ? span->to : MIN(to, span->to);
    if (to <= span->from)
      continue;
    char *directory = (char *)span->history->directory;
    g_ptr_array_add(directories, directory);
    g_hash_table_insert(spans, directory,
                        g_memdup2(&(struct span){span->history, span->from, to}, sizeof *span));
    span->from = to;
  }
  return directories->len ? result_load_spans(directories, spans, parts) : NULL;
}

void steps_visit(const GPtrArray *directories, unsigned parts, unsigned most,
                 void (*visit)(const struct step *step, void *context), void *context) {
  g_autoptr(GArray) rest = whole_spans(directories);
  struct span guide = g_array_index(rest, struct span, 0);
  for (unsigned i = 0; i < rest->len; i++) {
    const struct span *span = &g_array_index(rest, struct span, i);
    if (span->to - span->from > guide.to - guide.from)
      guide = *span;
  }
  size_t all = (size_t)(guide.to - guide.from), count = MIN(all, most);
  for (size_t i = 0; i < count && count > 1; i++) {
    const struct moment *begin = guide.from + all * i / count;
    const struct moment *end = guide.from + all * (i + 1) / count;
    struct step step = {history_seconds(guide.history, begin), history_seconds(guide.history, end),
                        end->label, load_step(rest, &guide, end, parts)};
    if (!step.result)
      continue;
    visit(&step, context);
    result_free(step.result);
  }
}
