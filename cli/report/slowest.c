#include "cli/report/slowest.h"

#include "cli/base/text.h"
#include "cli/report/inside.h"
#include "cli/result/facts.h"
#include "cli/view/cause.h"
#include "cli/view/measure.h"

#include <math.h>
#include <string.h>

enum {
  LEAST_OF_EACH = 3, /* rows of one function, however many functions there are */
  NS_PER_SECOND = 1000000000,
  /* What the default report points out. */
  NOTABLE_MEDIANS = 10,
  NOTABLE_NS = 100000,
};

/* main is the longest call of all, and no slow one. */
static double beyond_median(const struct function *function, int64_t time_ns) {
  return fmax((double)(time_ns - MAX(function->p50_ns, 0)), 0);
}

static int64_t time_of(const struct result *result, const struct slow_call *call) {
  return cost_value(&call->cost, result_measure(result, TIME), INCLUSIVE);
}

static double excess_of(const struct line *line) {
  return beyond_median(line->function, time_of(line->result, line->item));
}

/* So that a run of preemptions does not hide the one call that faulted. */
static bool has_new_cause(const struct result *result, const struct function *function,
                          unsigned at) {
  const char *cause = slow_call_cause(result, function, &function->slowest[at]);
  for (unsigned i = 0; i < at; i++)
    if (strcmp(cause, slow_call_cause(result, function, &function->slowest[i])) == 0)
      return false;
  return true;
}

static void keep_top_calls(struct listing *listing) {
  const GPtrArray *functions = listing->result->functions;
  unsigned rivals = 0, top = listing->options->top, kept = 0;
  for (unsigned i = 0; i < functions->len; i++) {
    const struct function *function = functions->pdata[i];
    unsigned before = listing->offered;
    for (unsigned at = 0; at < function->slowest_count; at++)
      listing_offer(listing, function, &function->slowest[at].cost, &function->slowest[at]);
    rivals += listing->offered > before + 1;
  }
  listing_sort(listing);
  unsigned each = top && rivals ? MAX(top / rivals, LEAST_OF_EACH) : UINT_MAX;
  for (unsigned i = 0; i < listing->lines->len && (kept < top || !top); i++) {
    struct line line = g_array_index(listing->lines, struct line, i);
    unsigned at = (unsigned)((const struct slow_call *)line.item - line.function->slowest);
    if (at < each || has_new_cause(listing->result, line.function, at))
      g_array_index(listing->lines, struct line, kept++) = line;
  }
  g_array_set_size(listing->lines, kept);
}

static char *local_time(int64_t timestamp_ns, const char *format) {
  g_autoptr(GDateTime) moment = g_date_time_new_from_unix_local(timestamp_ns / NS_PER_SECOND);
  return g_date_time_format(moment, format);
}

static bool spans_days(const GArray *lines) {
  g_autofree char *first = NULL;
  for (unsigned i = 0; i < lines->len; i++) {
    const struct slow_call *call = g_array_index(lines, struct line, i).item;
    g_autofree char *day = local_time(call->timestamp_ns, "%F");
    if (first && strcmp(first, day) != 0)
      return true;
    if (!first)
      first = g_steal_pointer(&day);
  }
  return false;
}

static char *moment_text(const struct slow_call *call, bool with_day) {
  g_autofree char *second = local_time(call->timestamp_ns, with_day ? "%F %T" : "%T");
  return g_strdup_printf("%s.%06d", second, (int)(call->timestamp_ns % NS_PER_SECOND / 1000));
}

static char *thread_text(const struct result *result, const struct slow_call *call) {
  GString *text = g_string_new(call->thread);
  if (*call->thread_name)
    g_string_append_printf(text, " (%s)", call->thread_name);
  if (result->processes > 1 && *call->rank)
    g_string_append_printf(text, " of rank %s", call->rank);
  else if (result->processes > 1 && call->pid != MISSING)
    g_string_append_printf(text, " of pid %" G_GINT64_FORMAT, call->pid);
  return g_string_free(text, FALSE);
}

/* The columns that some row has something for. */
struct layout {
  GArray *measures; /* of int */
  bool has_items, has_values, with_day;
};

static bool is_detail(const struct listing *listing, int measure) {
  const struct result *result = listing->result;
  const char *name = measure_name(result, measure);
  bool is_split = result_measure(result, BLOCKED_TIME) >= 0;
  if (strcmp(name, TIME) == 0 || strcmp(name, "real_cycles") == 0)
    return false;
  for (unsigned i = 0; i < listing->lines->len; i++) {
    const struct cost *cost = g_array_index(listing->lines, struct line, i).cost;
    bool is_whole = cost_value(cost, result_measure(result, PREEMPTED_TIME), INCLUSIVE) == MISSING;
    if (cost_value(cost, measure, INCLUSIVE) != MISSING &&
        (strcmp(name, OFF_CPU_TIME) != 0 || is_whole || !is_split))
      return true;
  }
  return false;
}

/* Time on the CPU, then off it, then events. */
static int turn_of(const char *measure) {
  return strcmp(measure, CPU_TIME) == 0 ? 0 : g_str_has_suffix(measure, "_ns") ? 1 : 2;
}

static struct layout layout_of(const struct listing *listing) {
  struct layout layout = {.measures = g_array_new(FALSE, FALSE, sizeof(int)),
                          .with_day = spans_days(listing->lines)};
  for (int turn = 0; turn < 3; turn++)
    for (int measure = 0; measure < (int)listing->result->measures->len; measure++)
      if (turn_of(measure_name(listing->result, measure)) == turn && is_detail(listing, measure))
        g_array_append_val(layout.measures, measure);
  for (unsigned i = 0; i < listing->lines->len; i++) {
    const struct slow_call *call = g_array_index(listing->lines, struct line, i).item;
    layout.has_items |= call->items != MISSING;
    layout.has_values |= *call->value != '\0';
  }
  return layout;
}

static void add_columns(struct table *table, const struct result *result,
                        const struct layout *layout) {
  table_add_column(table, (struct table_column){NULL, "time", NEED_ALWAYS, false});
  table_add_column(table, (struct table_column){NULL, "p50", NEED_MUCH, false});
  table_add_column(table, (struct table_column){NULL, "cause", NEED_ALWAYS, false});
  for (unsigned i = 0; i < layout->measures->len; i++) {
    const char *name = measure_name(result, g_array_index(layout->measures, int, i));
    g_autofree char *heading =
        g_strndup(name, strlen(name) - (g_str_has_suffix(name, "_ns") ? 3 : 0));
    table_add_column(table,
                     (struct table_column){NULL, g_intern_string(heading), NEED_LITTLE, false});
  }
  if (layout->has_items)
    table_add_column(table, (struct table_column){NULL, "items", NEED_SOME, false});
  table_add_column(table, (struct table_column){NULL, "began", NEED_MOST, false});
  table_add_column(table, (struct table_column){NULL, "thread", NEED_MOST, true});
  if (layout->has_values)
    table_add_column(table, (struct table_column){NULL, "value", NEED_MOST, true});
  table_add_column(table, (struct table_column){NULL, "call path", NEED_ALWAYS, true});
}

static void add_row(struct table *table, const struct layout *layout, const struct line *line) {
  const struct result *result = line->result;
  const struct slow_call *call = line->item;
  table_add_cell(table, STYLE_PLAIN, text_duration(value_as_real(time_of(result, call))));
  table_add_cell(table, STYLE_FAINT, text_duration(value_as_real(line->function->p50_ns)));
  table_add_cell(table, STYLE_BOLD, g_strdup(slow_call_cause(result, line->function, call)));
  for (unsigned i = 0; i < layout->measures->len; i++) {
    int measure = g_array_index(layout->measures, int, i);
    table_add_cell(table, STYLE_PLAIN,
                   text_figure(measure_name(result, measure),
                               value_as_real(cost_value(&call->cost, measure, INCLUSIVE))));
  }
  if (layout->has_items)
    table_add_cell(table, STYLE_PLAIN, text_count(value_as_real(call->items)));
  table_add_cell(table, STYLE_PLAIN, moment_text(call, layout->with_day));
  table_add_cell(table, STYLE_PLAIN, thread_text(result, call));
  if (layout->has_values)
    table_add_cell(table, STYLE_PLAIN, value_text(call->value));
  table_add_cell(table, STYLE_PLAIN,
                 g_strdup(*call->callpath ? call->callpath : line->function->label));
}

static void print_legend(const struct listing *listing, const struct layout *layout) {
  const struct slow_call *first = g_array_index(listing->lines, struct line, 0).item;
  g_autofree char *day = local_time(first->timestamp_ns, layout->with_day ? "%Z" : "%Z, on %F");
  terminal_line(STYLE_FAINT,
                "A preempted thread was ready to run; a blocked one slept or waited for I/O or a "
                "lock. Times of day are %s.",
                day);
  if (page_fault_measure(listing->result) < 0)
    terminal_line(STYLE_FAINT, "To tell faulting from working, add perf::PAGE-FAULTS to "
                               "PAPIINSTR_EVENTS.");
  for (unsigned i = 0; i < listing->lines->len; i++)
    if (g_array_index(listing->lines, struct line, i).function->sampled > 0) {
      terminal_line(STYLE_FAINT, "Some calls were not sampled, and may have been slower.");
      break;
    }
}

static void print_table(const struct listing *listing) {
  struct layout layout = layout_of(listing);
  struct table *table = table_new();
  add_columns(table, listing->result, &layout);
  for (unsigned i = 0; i < listing->lines->len; i++)
    add_row(table, &layout, &g_array_index(listing->lines, struct line, i));
  putchar('\n');
  terminal_line(STYLE_BOLD, "Slowest calls, by their time beyond the function's p50");
  table_finish(table);
  print_legend(listing, &layout);
  g_array_unref(layout.measures);
}

static void print_insides(const struct listing *listing) {
  unsigned count = MIN(listing->options->opened_calls, listing->lines->len);
  g_autofree struct opened_call *calls = g_new0(struct opened_call, count);
  for (unsigned i = 0; i < count; i++) {
    const struct line *line = &g_array_index(listing->lines, struct line, i);
    calls[i] = (struct opened_call){.function = line->function, .call = line->item};
  }
  if (count > 0 && !inside_find(listing->result, listing->options->directories, calls, count)) {
    terminal_line(STYLE_FAINT,
                  "To see the calls inside these, run with PAPIINSTR_TRACE_ABOVE set to "
                  "a shorter time, such as 100us.");
  }
  for (unsigned i = 0; i < count; i++) {
    g_autofree char *moment = moment_text(calls[i].call, false);
    if (calls[i].inside)
      inside_finish(&calls[i], moment);
  }
}

bool view_slowest(const struct result *result, const struct report_options *options) {
  static const struct listing_kind kind = {.rank = excess_of};
  struct listing listing = listing_new(result, options, &kind);
  keep_top_calls(&listing);
  listing_group(&listing);
  if (listing.lines->len > 0) {
    print_table(&listing);
    print_insides(&listing);
  }
  return listing_clear(&listing);
}

/* Format 1 has none, and a sum of such results has a file with no rows. */
static bool any_has_slow_calls(const GPtrArray *directories) {
  bool found = false;
  for (unsigned i = 0; i < directories->len && !found; i++) {
    struct result *facts = facts_read(directories->pdata[i]);
    found = facts_number(facts, PI_FACT_FORMAT) > 1 &&
            facts_extent(facts, pi_schemas[PI_FILE_SLOWEST].name).rows != 0;
    result_free(facts);
  }
  return found;
}

void point_to_slowest(const struct result *result, const struct report_options *options) {
  const struct function *worst = NULL;
  double most = NOTABLE_NS;
  for (unsigned i = 0; i < result->functions->len; i++) {
    const struct function *function = result->functions->pdata[i];
    double excess = beyond_median(function, function->max_ns);
    if (function->p50_ns != MISSING && function->max_ns / NOTABLE_MEDIANS > function->p50_ns &&
        excess > most && selection_picks(&options->selection, function)) {
      worst = function;
      most = excess;
    }
  }
  if (!worst || !any_has_slow_calls(options->directories))
    return;
  g_autofree char *longest = text_duration(value_as_real(worst->max_ns));
  g_autofree char *median = text_duration(value_as_real(worst->p50_ns));
  putchar('\n');
  terminal_line(STYLE_PLAIN, "A call of %s took %s, against a p50 of %s. --show slowest says why.",
                worst->label, longest, median);
}
