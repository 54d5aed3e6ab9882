#include "cli/top/rates.h"

#include "cli/base/message.h"
#include "cli/base/order.h"
#include "cli/base/table.h"
#include "cli/base/text.h"
#include "cli/result/facts.h"
#include "cli/result/store.h"
#include "common/results/percentile.h"

#include <math.h>
#include <string.h>

enum kind {
  NAME,
  CALLS,
  ITEMS,
  SELF_CORE,
  CORE,
  P50,
  P99,
  LONGEST,
  EVENT,
};

static const struct column {
  enum kind kind;
  const char *name; /* for --sort */
  const char *heading;
  enum need need;
} fixed_columns[] = {
    {NAME, "name", "function", NEED_ALWAYS}, {CALLS, "calls", "calls/s", NEED_ALWAYS},
    {ITEMS, "items", "items/s", NEED_SOME},  {SELF_CORE, "self_cpu", "self core", NEED_MOST},
    {CORE, "cpu", "core", NEED_SOME},        {P50, "p50", "p50", NEED_MUCH},
    {P99, "p99", "p99", NEED_MUCH},          {LONGEST, "max", "max", NEED_LITTLE},
};

/* A function, in all threads or in one. */
struct line {
  const struct result *result;
  const char *label;
  const struct site *site; /* any of that thread's; null for all */
  struct pi_function_cells cells;
  double key;
};

static GArray *columns_of(const struct result *result) {
  GArray *columns = g_array_new(FALSE, FALSE, sizeof(struct column));
  bool is_timed = result_measure(result, pi_time_measures[PI_TIME_NS]) >= 0;
  for (size_t i = 0; i < G_N_ELEMENTS(fixed_columns); i++) {
    enum kind kind = fixed_columns[i].kind;
    if (kind == ITEMS ? result->has & PI_WHEN_ITEMS : kind < ITEMS || is_timed)
      g_array_append_val(columns, fixed_columns[i]);
  }
  for (int measure = is_timed ? PI_TIME_MEASURES : 0; measure < (int)result->measures->len;
       measure++) {
    const char *name = result->measures->pdata[measure];
    g_array_append_vals(columns, &(struct column){EVENT, name, name, NEED_SOME}, 1);
  }
  return columns;
}

/* -1 if there is none. The default is the share of a core, or what a run without times has. */
static int sort_index(const GArray *columns, const char *name) {
  int found = -1;
  for (unsigned i = 0; i < columns->len; i++) {
    const struct column *column = &g_array_index(columns, struct column, i);
    if (name ? g_ascii_strcasecmp(column->name, name) == 0
             : column->kind == SELF_CORE || column->kind == CALLS)
      found = (int)i;
  }
  return found;
}

static double seconds_of(const struct result *result) {
  return value_as_real(facts_number(result, PI_FACT_ELAPSED_NS)) / 1e9;
}

static double figure_of(const struct line *line, const char *measure, enum scope scope) {
  return value_as_real(cost_value(&line->cells.cost, result_measure(line->result, measure), scope));
}

static double cores_of(const struct line *line, enum scope scope) {
  return (figure_of(line, pi_time_measures[PI_TIME_NS], scope) -
          figure_of(line, pi_time_measures[PI_OFF_CPU_NS], scope)) /
         1e9 / seconds_of(line->result);
}

static double value_of(const struct line *line, const struct column *column) {
  switch (column->kind) {
  case CALLS:
    return (double)line->cells.cost.count / seconds_of(line->result);
  case ITEMS:
    return value_as_real(line->cells.items) / seconds_of(line->result);
  case SELF_CORE:
  case CORE:
    return cores_of(line, column->kind == CORE ? INCLUSIVE : SELF);
  case P50:
    return value_as_real(line->cells.p50_ns);
  case P99:
    return value_as_real(line->cells.p99_ns);
  case LONGEST:
    return value_as_real(line->cells.max_ns);
  case EVENT:
    return figure_of(line, column->name, SELF) / seconds_of(line->result);
  default:
    return NAN;
  }
}

static char *text_of(const struct line *line, const struct column *column) {
  double value = value_of(line, column);
  if (column->kind == NAME)
    return g_strdup(line->label);
  if (column->kind == SELF_CORE || column->kind == CORE)
    return isnan(value) ? g_strdup("-") : g_strdup_printf("%.1f%%", 100 * value);
  bool is_time = column->kind >= P50 && column->kind <= LONGEST;
  return is_time ? text_duration(value) : text_count(value >= 100 ? round(value) : value);
}

/* Sums the function's sites on one thread, from `first` on. Its histogram goes to `scratch`. */
static struct line thread_line(const struct result *result, const struct site *first,
                               struct result *scratch) {
  struct line line = {result, first->function->label, .site = first};
  struct pi_function_cells *cells = &line.cells;
  struct pi_bucket_list list = {0};
  int64_t shortest = INT64_MAX;
  pi_clear_cells(PI_FILE_FUNCTIONS, cells);
  for (const struct site *site = first; site; site = site->next) {
    if (site->thread != first->thread)
      continue;
    cost_add(store_arena(scratch), &cells->cost, &site->cost);
    cells->items = site->items == MISSING ? cells->items : MAX(cells->items, 0) + site->items;
    cells->max_ns = MAX(cells->max_ns, site->max_ns);
    shortest = site->min_ns == MISSING ? shortest : MIN(shortest, site->min_ns);
    store_buckets(scratch, &list, &site->histogram);
  }
  pi_fill_percentiles(PI_FILE_FUNCTIONS, cells,
                      &(struct pi_histogram){list.buckets, list.count, shortest, cells->max_ns});
  return line;
}

static void add_lines(GArray *lines, const struct result *result, const struct rates_view *view,
                      struct result *scratch) {
  g_autoptr(GHashTable) threads = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0; i < result->functions->len; i++) {
    const struct function *function = result->functions->pdata[i];
    if (!function->processes || !selection_picks(&view->selection, function))
      continue;
    struct line line = {result, function->label, .cells = *(struct pi_function_cells *)function};
    if (!view->by_thread)
      g_array_append_val(lines, line);
    g_hash_table_remove_all(threads);
    for (const struct site *site = function->sites; site && view->by_thread; site = site->next) {
      if (!g_hash_table_add(threads, (char *)site->thread))
        continue;
      line = thread_line(result, site, scratch);
      g_array_append_val(lines, line);
    }
  }
}

/* Largest first, and what is not measured last. */
static int by_key(gconstpointer first, gconstpointer second, gpointer context) {
  const struct line *a = first, *b = second;
  if (!isnan(a->key) != !isnan(b->key))
    return isnan(a->key) ? 1 : -1;
  int order = DESCENDING(a->key, b->key);
  order = order ? order : strcmp(a->label, b->label);
  return ((const struct rates_view *)context)->reverse ? -order : order;
}

static char *thread_text(const struct line *line, bool with_process) {
  return g_strchomp(
      g_strdup_printf("%s%s%s %s", with_process ? result_fact(line->result, "pid") : "",
                      with_process ? "/" : "", line->site->thread, line->site->thread_name));
}

static void print_table(const GArray *lines, const GArray *columns, unsigned sorted,
                        const struct rates_view *view, bool of_several) {
  struct table *table = table_new();
  g_autofree char *marked = g_strconcat(g_array_index(columns, struct column, sorted).heading,
                                        view->reverse ? " ^" : " v", NULL);
  if (view->by_thread)
    table_add_column(table, (struct table_column){NULL, of_several ? "pid/thread" : "thread",
                                                  NEED_ALWAYS, .is_text = true});
  for (unsigned i = 0; i < columns->len; i++) {
    const struct column *column = &g_array_index(columns, struct column, i);
    table_add_column(table,
                     (struct table_column){column->kind == EVENT ? "self, each second" : NULL,
                                           i == sorted ? marked : column->heading,
                                           i == sorted ? NEED_ALWAYS : column->need,
                                           .is_text = column->kind == NAME});
  }
  for (unsigned at = view->first; at < lines->len && (!view->most || at < view->first + view->most);
       at++) {
    const struct line *line = &g_array_index(lines, struct line, at);
    if (view->by_thread)
      table_add_cell(table, STYLE_PLAIN, thread_text(line, of_several));
    for (unsigned i = 0; i < columns->len; i++)
      table_add_cell(table, STYLE_PLAIN, text_of(line, &g_array_index(columns, struct column, i)));
  }
  table_finish(table);
}

static void print_heading(const struct watch *watch) {
  g_autofree char *whole = text_printable(result_fact(watch->sum, "command"));
  g_autofree char *command = text_shorten(whole, terminal_width());
  terminal_line(STYLE_BOLD, "%s", command);
  g_autofree char *length = text_duration(1e9 * seconds_of(watch->sum));
  g_autofree char *who = watch->each->len > 1
                             ? g_strdup_printf("%u processes", watch->each->len)
                             : g_strdup_printf("process %s", result_fact(watch->sum, "pid"));
  terminal_line(STYLE_PLAIN, "%s, the %s up to %.2f s%s%s", who, length, watch->until_s,
                watch->sum->sampled ? ", sampled" : "",
                watch->has_ended                    ? ", has ended"
                : watch->paused == watch->each->len ? ", paused"
                : watch->paused                     ? ", some paused"
                                                    : "");
}

void rates_check(const struct watch *watch, const struct rates_view *view) {
  g_autoptr(GArray) columns = columns_of(watch->sum);
  if (sort_index(columns, view->sort) >= 0 || !watch->sum->functions->len)
    return;
  GString *known = g_string_new(NULL);
  for (unsigned i = 0; i < columns->len; i++)
    g_string_append_printf(known, i ? ", %s" : "%s", g_array_index(columns, struct column, i).name);
  die_of_usage("'%s' is no column to sort by; there are: %s", view->sort, known->str);
}

static unsigned chosen_index(const GArray *columns, const struct rates_view *view) {
  int index = sort_index(columns, view->sort);
  return (unsigned)(index < 0 ? sort_index(columns, NULL) : index);
}

void rates_move_sort(const struct watch *watch, struct rates_view *view, int steps) {
  g_autoptr(GArray) columns = columns_of(watch->sum);
  unsigned index = (chosen_index(columns, view) + columns->len + (unsigned)steps) % columns->len;
  g_free(view->sort);
  view->sort = g_strdup(g_array_index(columns, struct column, index).name);
}

unsigned rates_print(const struct watch *watch, const struct rates_view *view) {
  g_autoptr(GArray) columns = columns_of(watch->sum);
  g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(struct line));
  struct result *scratch = result_new();
  for (unsigned i = 0; i < (view->by_thread ? watch->each->len : 1); i++)
    add_lines(lines, view->by_thread ? watch->each->pdata[i] : watch->sum, view, scratch);
  unsigned sorted = chosen_index(columns, view);
  for (unsigned i = 0; i < lines->len; i++) {
    struct line *line = &g_array_index(lines, struct line, i);
    line->key = value_of(line, &g_array_index(columns, struct column, sorted));
  }
  g_array_sort_with_data(lines, by_key, (gpointer)view);
  print_heading(watch);
  print_table(lines, columns, sorted, view, watch->each->len > 1);
  result_free(scratch);
  return lines->len;
}
