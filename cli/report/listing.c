#include "cli/report/listing.h"

#include "cli/base/order.h"
#include "cli/base/text.h"
#include "cli/view/measure.h"

#include <math.h>
#include <string.h>

static bool sorts_by(const struct listing *listing, const char *column) {
  return listing->options->sort && g_ascii_strcasecmp(listing->options->sort, column) == 0;
}

static bool sorts_by_place(const struct listing *listing) {
  return sorts_by(listing, "file") || sorts_by(listing, "line");
}

static const struct metric *sort_metric(const struct listing *listing) {
  if (sorts_by(listing, "function") || sorts_by(listing, "symbol") || sorts_by_place(listing))
    return NULL;
  if (listing->options->sort)
    return metric_named(listing->metrics, listing->options->sort);
  const struct result *result = listing->result;
  int measure = listing->kind->of_waiting      ? result_measure(result, OFF_CPU_TIME)
                : listing->kind->by_wall_clock ? option_measure(result, NULL)
                                               : ranking_measure(result);
  bool inclusive = listing->kind->inclusive || measure == MEASURE_COUNT;
  g_autofree char *name =
      g_strconcat(inclusive ? "" : "self_", measure_name(result, measure), NULL);
  return metric_named(listing->metrics, name);
}

struct listing listing_new(const struct result *result, const struct report_options *options,
                           const struct listing_kind *kind) {
  struct listing listing = {.result = result,
                            .options = options,
                            .kind = kind,
                            .short_calls = short_calls_of(result),
                            .metrics = metrics_of(result),
                            .lines = g_array_new(FALSE, FALSE, sizeof(struct line))};
  listing.sort = sort_metric(&listing);
  return listing;
}

bool listing_clear(struct listing *listing) {
  g_ptr_array_unref(listing->metrics);
  g_array_unref(listing->lines);
  return listing->offered > 0;
}

void listing_offer(struct listing *listing, const struct function *function,
                   const struct cost *cost, const void *item) {
  if (!selection_picks(&listing->options->selection, function))
    return;
  struct line line = {.result = listing->result,
                      .function = function,
                      .cost = cost,
                      .item = item,
                      .is_calls_row = listing->kind->of_calls,
                      .callpath = listing->kind->of_callpaths ? item : NULL,
                      .has_no_callees = listing->kind->of_lines};
  g_array_append_val(listing->lines, line);
  listing->offered++;
}

static int compare_names(const struct listing *listing, const struct function *a,
                         const struct function *b) {
  if (!sorts_by_place(listing))
    return sorts_by(listing, "symbol") ? strcmp(a->symbol, b->symbol) : strcmp(a->label, b->label);
  int order = strcmp(a->file, b->file);
  return order ? order : ASCENDING(a->line, b->line);
}

/* Lines without a value come last in either direction; counts break ties. */
static int compare_lines(gconstpointer first, gconstpointer second, gpointer context) {
  const struct listing *listing = context;
  const struct line *a = first, *b = second;
  if (!isnan(a->key) != !isnan(b->key))
    return isnan(a->key) ? 1 : -1;
  int order = listing->sort || listing->kind->rank
                  ? DESCENDING(a->key, b->key)
                  : compare_names(listing, a->function, b->function);
  if (order == 0)
    order = DESCENDING(a->cost->count, b->cost->count);
  return listing->options->reverse ? -order : order;
}

static struct line *line_at(const struct listing *listing, unsigned index) {
  return &g_array_index(listing->lines, struct line, index);
}

void listing_sort(struct listing *listing) {
  for (unsigned i = 0; i < listing->lines->len; i++) {
    struct line *line = line_at(listing, i);
    if (listing->kind->rank)
      line->key = listing->kind->rank(line);
    else if (listing->sort)
      line->key = metric_value(listing->sort, line);
  }
  g_array_sort_with_data(listing->lines, compare_lines, listing);
}

void listing_keep_top(struct listing *listing) {
  listing_sort(listing);
  unsigned top = listing->kind->of_lines ? listing->options->top_lines : listing->options->top;
  if (top != 0 && listing->lines->len > top)
    g_array_set_size(listing->lines, top);
}

static int by_key(gconstpointer first, gconstpointer second) {
  const struct line *a = first, *b = second;
  return ASCENDING(a->key, b->key);
}

/* GLib's sort is stable. */
void listing_group(struct listing *listing) {
  g_autofree unsigned *places = g_new0(unsigned, listing->result->functions->len);
  for (unsigned i = 0; i < listing->lines->len; i++) {
    unsigned *place = &places[line_at(listing, i)->function->index];
    *place = *place ? *place : i + 1;
    line_at(listing, i)->key = *place;
  }
  g_array_sort(listing->lines, by_key);
}

bool listing_has_values(const struct listing *listing, const struct metric *metric) {
  for (unsigned i = 0; i < listing->lines->len; i++)
    if (!isnan(metric_value(metric, line_at(listing, i))))
      return true;
  return false;
}

/* The most that any one thread spent in the row. */
static bool is_wall_clock(const struct result *result, const struct metric *metric) {
  return metric->statistic == STATISTIC_MAX && metric->scope == INCLUSIVE &&
         (metric->over == OVER_RANKS || result->processes == 1);
}

static bool shows_by_default(const struct listing *listing, const struct metric *metric) {
  bool share_of_calls = metric->formula == FORMULA_SHARE && metric->measure == MEASURE_COUNT;
  if (share_of_calls && listing->kind->count_heading)
    return false;
  bool shown = metric->shown && !metric->busy && metric->formula != FORMULA_ITEMS_EACH &&
               !(listing->options->items_apart && metric_is_of_items(metric));
  if (listing->kind->shows)
    shown = listing->kind->shows(listing, metric);
  if (listing->kind->of_waiting && (metric->measure != MEASURE_COUNT || metric_is_of_items(metric)))
    shown = measure_is_waiting(listing->result, metric->measure) && metric->scope == SELF &&
            (metric->formula == FORMULA_VALUE || metric->formula == FORMULA_ERROR);
  if (listing->kind->of_callpaths && metric->formula == FORMULA_IMBALANCE)
    shown = is_wall_clock(listing->result, metric);
  if (listing->kind->of_lines)
    shown = (metric->scope == SELF && metric->formula == FORMULA_VALUE) || metric->expression;
  return (shown || metric == listing->sort) && listing_has_values(listing, metric);
}

static GPtrArray *chosen_metrics(const struct listing *listing) {
  GPtrArray *chosen = g_ptr_array_new();
  if (listing->options->columns) {
    g_auto(GStrv) names = g_strsplit(listing->options->columns, ",", -1);
    for (char **name = names; *name; name++)
      g_ptr_array_add(chosen, (void *)metric_named(listing->metrics, g_strstrip(*name)));
    return chosen;
  }
  for (unsigned i = 0; i < listing->metrics->len; i++)
    if (shows_by_default(listing, listing->metrics->pdata[i]))
      g_ptr_array_add(chosen, listing->metrics->pdata[i]);
  return chosen;
}

static struct table_column column_for(const struct listing *listing, const struct metric *metric) {
  struct table_column column = metric->column;
  if (metric == listing->sort || listing->options->columns)
    column.need = NEED_ALWAYS;
  else if (listing->kind->of_callpaths && metric->formula == FORMULA_IMBALANCE)
    column = (struct table_column){"wall-clock", "total", NEED_MUCH, false};
  else if (listing->kind->by_wall_clock && (metric->formula == FORMULA_DURATION ||
                                            measure_is_waiting(listing->result, metric->measure)))
    column.need = NEED_MUCH;
  if (listing->kind->count_heading && strcmp(column.heading, "calls") == 0)
    column.heading = listing->kind->count_heading;
  if (listing->kind->each_heading && strcmp(column.heading, "/call") == 0)
    column.heading = listing->kind->each_heading;
  return column;
}

/* The marks that a table has used, and so must explain. */
struct marks {
  bool too_short, sampled;
};

static void add_line(struct table *table, const struct listing *listing, const GPtrArray *metrics,
                     const struct line *line, struct marks *marks) {
  const struct listing_kind *kind = listing->kind;
  bool too_short = !kind->count_heading && !kind->of_waiting && !kind->shows &&
                   is_too_short(&listing->short_calls, line->function);
  marks->too_short |= too_short;
  for (unsigned i = 0; i < metrics->len; i++) {
    table_add_cell(table, too_short ? STYLE_FAINT : STYLE_PLAIN,
                   metric_text(metrics->pdata[i], line));
    marks->sampled |= metric_is_sampled(metrics->pdata[i], line);
  }
  g_autofree char *name = kind->name ? kind->name(line) : g_strdup(line->function->label);
  table_add_cell(table, STYLE_PLAIN, g_strconcat(name, too_short ? " ~" : "", NULL));
  if (kind->detail)
    table_add_cell(table, STYLE_FAINT, kind->detail(line));
}

static void print_legend(const struct listing *listing, const struct marks *marks) {
  g_autofree char *limit = text_duration(listing->short_calls.limit_ns);
  if (marks->too_short)
    terminal_line(STYLE_FAINT, "~ a typical call takes under %s, too little to time within 10%%.",
                  limit);
  if (marks->sampled)
    terminal_line(STYLE_FAINT,
                  SAMPLED_MARK " among the sampled calls only; others may have been slower.");
  if (listing->kind->legend)
    terminal_line(STYLE_FAINT, "%s", listing->kind->legend);
}

static void print_title(const struct listing *listing, const char *subject) {
  const char *order = listing->sort ? listing->sort->name : listing->options->sort;
  if (listing->sort && !listing_has_values(listing, listing->sort))
    order = listing->kind->count_heading ? listing->kind->count_heading : "calls";
  putchar('\n');
  if (listing->lines->len < listing->offered)
    terminal_line(STYLE_BOLD, "%s%s by %s: %u of %u", listing->kind->title, subject, order,
                  listing->lines->len, listing->offered);
  else
    terminal_line(STYLE_BOLD, "%s%s by %s", listing->kind->title, subject, order);
}

void listing_print(const struct listing *listing, const char *subject) {
  if (listing->lines->len == 0)
    return;
  const struct listing_kind *kind = listing->kind;
  g_autoptr(GPtrArray) metrics = chosen_metrics(listing);
  struct table *table = table_new();
  for (unsigned i = 0; i < metrics->len; i++)
    table_add_column(table, column_for(listing, metrics->pdata[i]));
  table_add_column(table, (struct table_column){NULL, "function", NEED_ALWAYS, true});
  if (kind->detail)
    table_add_column(table,
                     (struct table_column){NULL, kind->detail_heading, kind->detail_need, true});
  struct marks marks = {0};
  for (unsigned i = 0; i < listing->lines->len; i++)
    add_line(table, listing, metrics, line_at(listing, i), &marks);
  print_title(listing, subject);
  table_finish(table);
  print_legend(listing, &marks);
}

bool listing_finish(struct listing *listing, const char *subject) {
  listing_print(listing, subject);
  return listing_clear(listing);
}

void listing_check_options(const struct result *result, const struct report_options *options) {
  struct listing listing = listing_new(result, options, &(struct listing_kind){0});
  g_ptr_array_unref(chosen_metrics(&listing));
  listing_clear(&listing);
}
