#include "cli/view/metric.h"

#include "cli/base/message.h"
#include "cli/view/measure.h"
#include "cli/result/columns.h"
#include "cli/base/text.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

struct builder {
  const struct result *result;
  GPtrArray *metrics;
  int main_measure;
};

static void free_metric(gpointer metric) {
  g_free(((struct metric *)metric)->name);
  g_free(metric);
}

/* The metric's name is its measure's, between `prefix` and `suffix`. */
static struct metric *add(struct builder *builder, const char *prefix, const char *suffix,
                          const char *heading, enum need need, struct metric metric) {
  const char *measure = measure_name(builder->result, metric.measure);
  g_autofree char *column = column_name(prefix, metric.scope, measure);
  metric.name = g_strconcat(column, suffix, NULL);
  metric.column = (struct table_column){.group = strcmp(measure, "time_ns") == 0 ? "time" : measure,
                                        .heading = heading,
                                        .need = need};
  g_ptr_array_add(builder->metrics, g_memdup2(&metric, sizeof metric));
  return builder->metrics->pdata[builder->metrics->len - 1];
}

static void rename_metric(struct metric *metric, const char *name) {
  g_free(metric->name);
  metric->name = g_strdup(name);
}

static double sum_of_self(const struct result *result, int measure) {
  double sum = 0;
  for (unsigned i = 0; i < result->functions->len; i++) {
    const struct function *function = result->functions->pdata[i];
    sum += fmax(value_as_real(measure_value(&function->cost, measure, SELF)), 0);
  }
  return sum;
}

static void add_spread(struct builder *builder, int measure, enum scope scope) {
  if (builder->result->processes < 2)
    return;
  struct metric metric = {.measure = measure,
                          .scope = scope,
                          .factor = (double)builder->result->processes,
                          .shown = measure == builder->main_measure &&
                                   (scope == SELF || measure == MEASURE_COUNT)};
  const char *const prefixes[] = {"rank_min_", "rank_mean_", "rank_max_"};
  const char *const headings[] = {"min", "mean", "max"};
  for (int i = 0; i < 3; i++) {
    metric.formula = FORMULA_RANK_MIN + i;
    struct metric *added = add(builder, prefixes[i], "", headings[i], NEED_MUCH, metric);
    added->column.group =
        metric.shown ? (scope == SELF ? "self time of a rank" : "calls of a rank") : added->name;
  }
}

static void add_calls(struct builder *builder) {
  struct metric metric = {.measure = MEASURE_COUNT, .shown = true};
  add(builder, "", "", "calls", NEED_MOST, metric)->column.group = NULL;
  metric.formula = FORMULA_SHARE;
  metric.is_percentage = true;
  metric.factor = sum_of_self(builder->result, MEASURE_COUNT);
  metric.shown = builder->main_measure == MEASURE_COUNT;
  add(builder, "", "%", "calls%", NEED_MUCH, metric)->column.group = NULL;
}

static void add_scope(struct builder *builder, int measure, enum scope scope, bool shown) {
  bool is_main = measure == builder->main_measure;
  bool is_self = scope == SELF;
  enum need need = is_main ? NEED_MOST : is_self ? NEED_MUCH : NEED_LITTLE;
  struct metric base = {.measure = measure, .scope = scope, .shown = shown};
  struct metric share = base, error = base, each = base;
  share.formula = FORMULA_SHARE;
  share.is_percentage = true;
  share.factor = sum_of_self(builder->result, measure);
  share.shown = is_main && is_self;
  error.formula = FORMULA_ERROR;
  each.formula = FORMULA_EACH;
  each.shown = shown && !is_self;
  add(builder, "", "%", is_self ? "self%" : "total%", NEED_MUCH, share);
  add(builder, "", "", is_self ? "self" : "total", need, base);
  if (builder->result->sampled)
    add(builder, "error_", "", "+-", need, error);
  add(builder, "", "/call", is_self ? "self/call" : "/call", is_main ? NEED_MOST : NEED_SOME, each);
}

static void add_durations(struct builder *builder, int time) {
  static const struct {
    const char *name, *heading;
    size_t offset;
    bool shown;
  } durations[] = {{"min_ns", "min", offsetof(struct function, min_ns), false},
                   {"p50_ns", "p50", offsetof(struct function, p50_ns), true},
                   {"p99_ns", "p99", offsetof(struct function, p99_ns), true},
                   {"max_ns", "max", offsetof(struct function, max_ns), false}};
  for (size_t i = 0; i < G_N_ELEMENTS(durations); i++) {
    struct metric metric = {.formula = FORMULA_DURATION,
                            .measure = time,
                            .offset = durations[i].offset,
                            .shown = durations[i].shown};
    rename_metric(add(builder, "", "", durations[i].heading, NEED_LITTLE, metric),
                  durations[i].name);
  }
}

/* `patterns` are globs split by bars. They cover PAPI's presets and the kernel's generic names. */
#define INSTRUCTIONS "PAPI_TOT_INS|?(perf::)?(PERF_COUNT_HW_)INSTRUCTIONS"
#define CYCLES "PAPI_TOT_CYC|?(perf::)?(PERF_COUNT_HW_)?(CPU[-_])CYCLES"
#define BRANCHES "PAPI_BR_INS|PAPI_BR_CN|?(perf::)?(PERF_COUNT_HW_)BRANCH@(ES|[-_]INSTRUCTIONS)"
#define BRANCH_MISSES "PAPI_BR_MSP|?(perf::)?(PERF_COUNT_HW_)BRANCH[-_]MISSES"
#define MISSES "PAPI_L[123]_@([DIT]CM|LDM|STM)|PAPI_TLB_@(DM|IM|TL)|PAPI_BR_MSP|*MISS*"

static bool is_event(const struct result *result, int measure, const char *patterns) {
  g_autofree char *pattern = g_strdup_printf("@(%s)", patterns);
  return fnmatch(pattern, measure_name(result, measure), FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

static int find_event(const struct result *result, const char *patterns) {
  for (int measure = 0; measure < (int)result->measures->len; measure++)
    if (is_event(result, measure, patterns))
      return measure;
  return -1;
}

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

GPtrArray *metrics_of(const struct result *result) {
  struct builder builder = {.result = result,
                            .metrics = g_ptr_array_new_with_free_func(free_metric),
                            .main_measure = option_measure(result, NULL)};
  add_calls(&builder);
  add_spread(&builder, MEASURE_COUNT, INCLUSIVE);
  for (int measure = 0; measure < (int)result->measures->len; measure++) {
    bool shown = measure != result_measure(result, "real_cycles");
    add_scope(&builder, measure, SELF, shown);
    add_scope(&builder, measure, INCLUSIVE, shown);
    if (measure == result_measure(result, "time_ns"))
      add_durations(&builder, measure);
    add_ratios(&builder, measure);
    add_spread(&builder, measure, SELF);
    add_spread(&builder, measure, INCLUSIVE);
  }
  return builder.metrics;
}

/* Users may leave out `_ns`. */
static bool is_named(const struct metric *metric, const char *name) {
  g_autoptr(GString) brief = g_string_new(metric->name);
  g_string_replace(brief, "_ns", "", 1);
  return g_ascii_strcasecmp(metric->name, name) == 0 || g_ascii_strcasecmp(brief->str, name) == 0;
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

double metric_value(const struct metric *metric, const struct line *line) {
  const struct function *function = line->function;
  if (metric->formula >= FORMULA_DURATION && line->cost != &function->cost)
    return NAN;
  double value = figure(metric, line->cost);
  switch (metric->formula) {
  case FORMULA_VALUE:
    return value;
  case FORMULA_SHARE:
    return quotient(100 * value, metric->factor);
  case FORMULA_ERROR:
    return isnan(value) ? NAN : cost_error(line->cost, metric->measure, metric->scope);
  case FORMULA_EACH:
    return quotient(value, (double)line->cost->count);
  case FORMULA_RATIO:
    return quotient(metric->factor * value,
                    value_as_real(cost_value(line->cost, metric->divisor, metric->scope)));
  case FORMULA_DURATION:
    return value_as_real(G_STRUCT_MEMBER(int64_t, function, metric->offset));
  case FORMULA_RANK_MIN:
    return figure(metric, &function->least);
  case FORMULA_RANK_MEAN:
    return value / metric->factor;
  case FORMULA_RANK_MAX:
    return figure(metric, &function->most);
  }
  return NAN;
}

char *metric_text(const struct metric *metric, const struct line *line) {
  double value = metric_value(metric, line);
  if (isnan(value))
    return g_strdup("-");
  if (metric->is_percentage)
    return g_strdup_printf("%.1f%%", value);
  if (metric->formula == FORMULA_RATIO)
    return g_strdup_printf("%.2f", value);
  return strstr(metric->name, "_ns") ? text_duration(value) : text_count(value);
}
