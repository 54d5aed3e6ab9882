#include "cli/view/metric.h"

#include "cli/base/message.h"
#include "cli/base/text.h"
#include "cli/result/columns.h"
#include "cli/view/expression.h"
#include "cli/view/measure.h"

#include <math.h>
#include <string.h>

struct builder {
  const struct result *result;
  GPtrArray *metrics;
  int ranking, usual; /* they differ only where time on the CPU ranks in place of time */
  bool has_waiting;
};

/* Shared by the metrics of busy calls, and made when one first needs it. */
struct busy_sums {
  const struct result *result;
  struct calls_sum *of_functions;
};

static void clear_busy_sums(gpointer sums) {
  g_free(((struct busy_sums *)sums)->of_functions);
}

static void free_metric(gpointer pointer) {
  struct metric *metric = pointer;
  if (metric->busy)
    g_rc_box_release_full(metric->busy, clear_busy_sums);
  if (metric->expression)
    expression_free(metric->expression);
  g_free(metric->name);
  g_free(metric);
}

static const char *group_of(const struct builder *builder, const char *measure) {
  const char *const groups[][2] = {{TIME, builder->ranking == builder->usual ? "time"
                                          : result_is_summed(builder->result)
                                              ? "time on and off the CPU"
                                              : "wall-clock time"},
                                   {CPU_TIME, "time on the CPU"},
                                   {OFF_CPU_TIME, "off the CPU"},
                                   {PREEMPTED_TIME, "preempted"},
                                   {BLOCKED_TIME, "blocked"}};
  for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
    if (strcmp(groups[i][0], measure) == 0)
      return groups[i][1];
  return measure;
}

/* The metric's name is its measure's, between `prefix` and `suffix`. */
static struct metric *add(struct builder *builder, const char *prefix, const char *suffix,
                          const char *heading, enum need need, struct metric metric) {
  const char *measure = measure_name(builder->result, metric.measure);
  g_autofree char *column = column_name(prefix, metric.scope, measure);
  metric.name = g_strconcat(column, suffix, NULL);
  metric.is_time = text_is_time(measure);
  metric.column =
      (struct table_column){.group = group_of(builder, measure), .heading = heading, .need = need};
  g_ptr_array_add(builder->metrics, g_memdup2(&metric, sizeof metric));
  return builder->metrics->pdata[builder->metrics->len - 1];
}

static void rename_metric(struct metric *metric, const char *name) {
  g_free(metric->name);
  metric->name = g_strdup(name);
}

static const char *spread_heading(const struct builder *builder, int measure) {
  if (measure == MEASURE_COUNT)
    return "calls of a rank";
  const char *name = measure_name(builder->result, measure);
  g_autofree char *heading = g_strdup_printf(
      "self %s of a rank%s", strcmp(name, TIME) == 0 ? "time" : group_of(builder, name),
      builder->result->has & PI_WHEN_THREADS ? ", all threads" : "");
  return g_intern_string(heading);
}

static void add_spread(struct builder *builder, int measure, enum scope scope) {
  if (builder->result->processes < 2)
    return;
  struct metric metric = {.measure = measure,
                          .scope = scope,
                          .factor = (double)builder->result->processes,
                          .shown = measure == builder->usual &&
                                   (scope == SELF || measure == MEASURE_COUNT)};
  const char *const prefixes[] = {"rank_min_", "rank_mean_", "rank_max_"};
  const char *const headings[] = {"min", "mean", "max"};
  for (int i = 0; i < 3; i++) {
    metric.formula = FORMULA_RANK_MIN + i;
    struct metric *added = add(builder, prefixes[i], "", headings[i], NEED_MUCH, metric);
    added->column.group = metric.shown ? spread_heading(builder, measure) : added->name;
  }
}

static void add_imbalance(struct builder *builder, int time, enum over over, enum scope scope) {
  static const char *const headings[STATISTIC_COUNT] = {"cost", "min", "mean", "max"};
  g_autofree char *group =
      g_strdup_printf("wall-clock %s of a %s", scope == SELF ? "self" : "total",
                      over == OVER_RANKS ? "rank" : "thread");
  struct metric metric = {.formula = FORMULA_IMBALANCE,
                          .measure = time,
                          .scope = scope,
                          .result = builder->result,
                          .over = over};
  for (metric.statistic = 0; metric.statistic < STATISTIC_COUNT; metric.statistic++) {
    const char *heading = headings[metric.statistic];
    g_autofree char *name =
        g_strdup_printf("over_%s_%s%s_ns", over_names[over], pi_group_prefixes[scope], heading);
    struct metric *added = add(builder, "", "", heading, NEED_SOME, metric);
    rename_metric(added, name);
    added->column.group = g_intern_string(group);
    added->shown =
        builder->result->processes == 1 && scope == SELF && metric.statistic != STATISTIC_COST;
  }
}

static void add_calls(struct builder *builder) {
  struct metric metric = {.measure = MEASURE_COUNT, .shown = true};
  add(builder, "", "", "calls", NEED_MOST, metric)->column.group = NULL;
  metric.formula = FORMULA_SHARE;
  metric.is_percentage = true;
  metric.factor = measure_total(builder->result, MEASURE_COUNT);
  metric.shown = builder->ranking == MEASURE_COUNT;
  add(builder, "", "%", "calls%", NEED_MUCH, metric)->column.group = NULL;
}

static void add_scope(struct builder *builder, int measure, enum scope scope, bool shown) {
  bool is_main = measure == builder->ranking;
  bool is_self = scope == SELF;
  enum need need = is_main ? NEED_MOST : is_self ? NEED_MUCH : NEED_LITTLE;
  struct metric base = {.measure = measure, .scope = scope, .shown = shown};
  struct metric share = base, error = base, each = base;
  share.formula = FORMULA_SHARE;
  share.is_percentage = true;
  share.factor = measure_total(builder->result, measure);
  share.shown = is_main && is_self;
  error.formula = FORMULA_ERROR;
  each.formula = FORMULA_EACH;
  each.shown = shown && !is_self && (is_main || measure != builder->usual);
  add(builder, "", "%", is_self ? "self%" : "total%", NEED_MUCH, share);
  add(builder, "", "", is_self ? "self" : "total", need, base);
  if (builder->result->sampled)
    add(builder, "error_", "", "+-", need, error);
  add(builder, "", "/call", is_self ? "self/call" : "/call", is_main ? NEED_MOST : NEED_SOME, each);
  each.formula = FORMULA_EACH_ITEM;
  if (builder->result->has & PI_WHEN_ITEMS)
    add(builder, "", "/item", is_self ? "self/item" : "/item", is_main ? NEED_MOST : NEED_SOME,
        each);
}

static void add_count(struct builder *builder, const char *name, enum need need,
                      struct metric metric) {
  metric.measure = MEASURE_COUNT;
  struct metric *added = add(builder, "", "", name, need, metric);
  rename_metric(added, name);
  added->column.group = NULL;
}

static void add_items(struct builder *builder, struct busy_sums *busy) {
  add_count(builder, "empty", NEED_MUCH,
            (struct metric){.formula = FORMULA_EMPTY,
                            .is_percentage = true,
                            .shown = true,
                            .busy = g_rc_box_acquire(busy)});
  add_count(builder, "items", NEED_MUCH, (struct metric){.formula = FORMULA_ITEMS, .shown = true});
  add_count(builder, "items/call", NEED_LITTLE,
            (struct metric){.formula = FORMULA_ITEMS_EACH, .shown = true});
  add_count(builder, "calls/item", NEED_LITTLE, (struct metric){.formula = FORMULA_EACH_ITEM});
}

#define DURATION(name, shown)                                                                      \
  { #name "_ns", #name, offsetof(struct calls_row, name##_ns), shown }

static void add_durations(struct builder *builder, int time) {
  static const struct {
    const char *name, *heading;
    size_t offset;
    bool shown;
  } durations[] = {DURATION(min, false), DURATION(p50, true), DURATION(p99, true),
                   DURATION(p999, true), DURATION(max, false)};
  for (size_t i = 0; i < G_N_ELEMENTS(durations); i++) {
    struct metric metric = {.formula = FORMULA_DURATION,
                            .measure = time,
                            .offset = durations[i].offset,
                            .shown = durations[i].shown};
    rename_metric(add(builder, "", "", durations[i].heading, NEED_LITTLE, metric),
                  durations[i].name);
  }
}

/* These cover PAPI's presets and the kernel's generic names. */
#define INSTRUCTIONS "PAPI_TOT_INS|?(perf::)?(PERF_COUNT_HW_)INSTRUCTIONS"
#define CYCLES "PAPI_TOT_CYC|?(perf::)?(PERF_COUNT_HW_)?(CPU[-_])CYCLES"
#define BRANCHES                                                                                   \
  "PAPI_BR_INS|@(PAPI_|sim::)BR_CN|?(perf::)?(PERF_COUNT_HW_)BRANCH@(ES|[-_]INSTRUCTIONS)"
#define BRANCH_MISSES "@(PAPI_|sim::)BR_MSP|?(perf::)?(PERF_COUNT_HW_)BRANCH[-_]MISSES"
#define MISSES "PAPI_L[123]_@([DIT]CM|LDM|STM)|PAPI_TLB_@(DM|IM|TL)|PAPI_BR_MSP|*MISS*"

static struct metric ratio(int measure, int divisor, double factor) {
  return (struct metric){.formula = FORMULA_RATIO,
                         .measure = measure,
                         .divisor = divisor,
                         .scope = SELF,
                         .factor = factor,
                         .is_percentage = factor == 100,
                         .shown = true};
}

static void add_ratios(struct builder *builder, int measure) {
  const struct result *result = builder->result;
  int instructions = find_event(result, INSTRUCTIONS);
  int cycles = find_event(result, CYCLES);
  int branches = find_event(result, BRANCHES);
  if (measure == instructions && cycles >= 0)
    rename_metric(add(builder, "", "", "IPC", NEED_MUCH, ratio(measure, cycles, 1)), "ipc");
  if (instructions >= 0 && is_event(result, measure, MISSES))
    add(builder, "", "/ki", "/k ins", NEED_SOME, ratio(measure, instructions, 1000));
  if (branches >= 0 && measure == find_event(result, BRANCH_MISSES))
    rename_metric(add(builder, "", "", "rate", NEED_MUCH, ratio(measure, branches, 100)),
                  "branch_miss_rate");
}

/* Beside time on the CPU, wall-clock time is shown only as a total, and only if it differs. */
static bool is_shown(const struct builder *builder, int measure, enum scope scope) {
  const char *name = measure_name(builder->result, measure);
  if (measure == builder->ranking)
    return true;
  if (measure == builder->usual)
    return scope == INCLUSIVE && builder->has_waiting;
  return strcmp(name, "real_cycles") != 0 && strcmp(name, CPU_TIME) != 0 &&
         !measure_is_waiting(builder->result, measure);
}

static void add_measure(struct builder *builder, int measure) {
  add_scope(builder, measure, SELF, is_shown(builder, measure, SELF));
  add_scope(builder, measure, INCLUSIVE, is_shown(builder, measure, INCLUSIVE));
  if (strcmp(measure_name(builder->result, measure), TIME) == 0)
    add_durations(builder, measure);
  add_ratios(builder, measure);
  add_spread(builder, measure, SELF);
  add_spread(builder, measure, INCLUSIVE);
}

/* Users may leave out `_ns`. */
static char *brief_name(const struct metric *metric) {
  GString *brief = g_string_new(metric->name);
  g_string_replace(brief, "_ns", "", 1);
  return g_string_free(brief, FALSE);
}

static bool is_named(const struct metric *metric, const char *name) {
  g_autofree char *brief = brief_name(metric);
  return g_ascii_strcasecmp(metric->name, name) == 0 || g_ascii_strcasecmp(brief, name) == 0;
}

/* Each metric so far that a sum of values has gets a twin for the busy calls. */
static void add_busy(struct builder *builder, struct busy_sums *busy) {
  for (unsigned i = 0, count = builder->metrics->len; i < count; i++) {
    const struct metric *whole = builder->metrics->pdata[i];
    bool is_mean = whole->formula == FORMULA_EACH || whole->formula == FORMULA_VALUE;
    if (whole->scope == SELF || whole->busy ||
        !(is_mean || (whole->formula >= FORMULA_DURATION && whole->formula <= FORMULA_EACH_ITEM)))
      continue;
    struct metric twin = *whole;
    g_autofree char *brief = brief_name(whole);
    twin.name = g_strconcat("busy_", whole->name, NULL);
    twin.busy = g_rc_box_acquire(busy);
    twin.shown &= !is_mean && whole->formula != FORMULA_ITEMS;
    twin.column.group = "busy calls";
    twin.column.heading = g_intern_string(brief);
    twin.column.need = MAX(whole->column.need, NEED_SOME);
    g_ptr_array_add(builder->metrics, g_memdup2(&twin, sizeof twin));
  }
}

static void clear_operand(gpointer operand) {
  g_free(((struct operand *)operand)->name);
}

/* In a formula, a slash always divides, so columns with one in their name are no operands. */
static void add_users_metric(struct builder *builder, const char *definition) {
  g_autofree char *name = expression_name(definition);
  g_autoptr(GArray) operands = g_array_new(FALSE, FALSE, sizeof(struct operand));
  g_array_set_clear_func(operands, clear_operand);
  for (unsigned i = 0; i < builder->metrics->len; i++) {
    const struct metric *known = builder->metrics->pdata[i];
    if (is_named(known, name))
      die_of_usage("--metric '%s': there is a column named '%s' already", definition, name);
    if (known->formula != FORMULA_VALUE && strchr(known->name, '/'))
      continue;
    g_array_append_vals(operands, &(struct operand){brief_name(known), known}, 1);
    if (strstr(known->name, "_ns"))
      g_array_append_vals(operands, &(struct operand){g_strdup(known->name), known}, 1);
  }
  struct metric metric = {.name = g_strdup(name),
                          .shown = true,
                          .is_time = g_str_has_suffix(name, "_ns"),
                          .formula = FORMULA_USERS,
                          .measure = builder->ranking,
                          .expression = expression_new(definition, operands)};
  metric.column = (struct table_column){.heading = metric.name, .need = NEED_ALWAYS};
  g_ptr_array_add(builder->metrics, g_memdup2(&metric, sizeof metric));
}

GPtrArray *metrics_of(const struct result *result) {
  struct builder builder = {.result = result,
                            .metrics = g_ptr_array_new_with_free_func(free_metric),
                            .ranking = ranking_measure(result),
                            .usual = option_measure(result, NULL),
                            .has_waiting = result_has_waiting(result)};
  struct busy_sums *busy = g_rc_box_new0(struct busy_sums);
  busy->result = result;
  add_calls(&builder);
  if (result->has & PI_WHEN_ITEMS)
    add_items(&builder, busy);
  add_spread(&builder, MEASURE_COUNT, INCLUSIVE);
  if (builder.ranking != MEASURE_COUNT)
    add_measure(&builder, builder.ranking);
  for (int measure = 0; measure < (int)result->measures->len; measure++)
    if (measure != builder.ranking)
      add_measure(&builder, measure);
  if (result->has & PI_WHEN_ITEMS)
    add_busy(&builder, busy);
  g_rc_box_release(busy);
  for (enum over over = 0; over < OVER_COUNT; over++)
    for (enum scope scope = 0; scope < SCOPE_COUNT && imbalance_is_known(result, over); scope++)
      add_imbalance(&builder, builder.usual, over, scope);
  for (unsigned i = 0; i < expression_definitions()->len; i++)
    add_users_metric(&builder, expression_definitions()->pdata[i]);
  return builder.metrics;
}

const struct metric *metric_named(const GPtrArray *metrics, const char *name) {
  for (unsigned i = 0; i < metrics->len; i++)
    if (is_named(metrics->pdata[i], name))
      return metrics->pdata[i];
  g_autoptr(GString) known = g_string_new(NULL);
  for (unsigned i = 0; i < metrics->len; i++) {
    const struct metric *metric = metrics->pdata[i];
    if (g_ascii_strcasecmp(metric->column.heading, name) == 0)
      return metric;
    g_string_append_printf(known, " %s", metric->name);
  }
  if (strcmp(name, "count") == 0)
    return metrics->pdata[0];
  die_of_usage("no column is named '%s'; there are:%s", name, known->str);
}

static double figure(const struct metric *metric, const struct cost *cost) {
  return value_as_real(measure_value(cost, metric->measure, metric->scope));
}

static double quotient(double dividend, double divisor) {
  return divisor > 0 ? dividend / divisor : NAN;
}

static double operand_value(const void *metric, const void *line) {
  return metric_value(metric, line);
}

bool metric_is_of_items(const struct metric *metric) {
  return metric->busy || (metric->formula >= FORMULA_ITEMS && metric->formula <= FORMULA_EACH_ITEM);
}

const struct calls_sum *metric_busy_calls(const struct metric *metric,
                                          const struct function *function) {
  if (!metric->busy)
    return NULL;
  if (!metric->busy->of_functions)
    metric->busy->of_functions = busy_calls(metric->busy->result);
  return &metric->busy->of_functions[function->index];
}

static const struct calls_row *calls_row_of(const struct line *line) {
  return line->is_calls_row || line->cost == &line->function->cost ? (const void *)line->cost
                                                                   : NULL;
}

static double value_of_line(const struct metric *metric, const struct line *line) {
  const struct function *function = line->function;
  const struct calls_row *row = calls_row_of(line);
  if ((metric->formula >= FORMULA_DURATION && !row) ||
      (metric->formula >= FORMULA_RANK_MIN && line->cost != &function->cost))
    return NAN;
  enum scope scope = line->has_no_callees ? INCLUSIVE : metric->scope;
  double value = value_as_real(measure_value(line->cost, metric->measure, scope));
  switch (metric->formula) {
  case FORMULA_VALUE:
    return value;
  case FORMULA_SHARE:
    return quotient(100 * value, metric->factor);
  case FORMULA_ERROR:
    return isnan(value) ? NAN : cost_error(line->cost, metric->measure, metric->scope);
  case FORMULA_EACH:
    return quotient(value, (double)line->cost->count);
  case FORMULA_USERS:
    return expression_value(metric->expression, operand_value, line);
  case FORMULA_IMBALANCE:
    if (!line->callpath && line->cost != &function->cost)
      return NAN;
    return imbalance_statistic(metric->result,
                               balance_of(function, line->callpath, metric->over, scope),
                               metric->over, metric->statistic);
  case FORMULA_RATIO:
    return quotient(metric->factor * value,
                    value_as_real(cost_value(line->cost, metric->divisor, scope)));
  case FORMULA_DURATION:
    return value_as_real(G_STRUCT_MEMBER(int64_t, row, metric->offset));
  case FORMULA_ITEMS:
    return value_as_real(row->items);
  case FORMULA_ITEMS_EACH:
    return quotient(value_as_real(row->items), value);
  case FORMULA_EACH_ITEM:
    return quotient(value, value_as_real(row->items));
  case FORMULA_EMPTY: /* in a window, a call that was open at its start has only its value */
    return 100 - quotient(100 * value, fmax(value, (double)function->cost.count));
  case FORMULA_RANK_MIN:
    return figure(metric, &function->least);
  case FORMULA_RANK_MEAN:
    return value / metric->factor;
  case FORMULA_RANK_MAX:
    return figure(metric, &function->most);
  }
  return NAN;
}

double metric_value(const struct metric *metric, const struct line *line) {
  if (!metric->busy)
    return value_of_line(metric, line);
  const struct function *function = line->function;
  if (line->cost != &function->cost)
    return NAN;
  const struct calls_row *busy = &metric_busy_calls(metric, function)->row;
  if (busy->items == MISSING || (busy->cost.count == 0 && metric->measure != MEASURE_COUNT))
    return NAN;
  return value_of_line(
      metric, &(struct line){.function = function, .cost = &busy->cost, .is_calls_row = true});
}

bool metric_is_sampled(const struct metric *metric, const struct line *line) {
  return metric->formula == FORMULA_DURATION && calls_row_of(line) &&
         calls_row_of(line)->sampled > 0 && !isnan(metric_value(metric, line));
}

char *metric_text(const struct metric *metric, const struct line *line) {
  double value = metric_value(metric, line);
  if (isnan(value))
    return g_strdup("-");
  /* A poll loop that found anything at all must not read as 100% empty. */
  if (metric->formula == FORMULA_EMPTY && value > 99.9 && value < 100)
    return g_strdup_printf("%.*f%%", (int)ceil(-log10(100 - value)), value);
  if (metric->is_percentage)
    return g_strdup_printf("%.1f%%", value);
  if (metric->formula == FORMULA_RATIO)
    return g_strdup_printf("%.2f", value);
  g_autofree char *text = metric->is_time ? text_duration(value) : text_count(value);
  return g_strconcat(text, metric_is_sampled(metric, line) ? SAMPLED_MARK : "", NULL);
}
