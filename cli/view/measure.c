#include "cli/view/measure.h"

#include "cli/base/message.h"
#include "cli/result/load.h"
#include "cli/result/rows.h"

#include <fnmatch.h>
#include <math.h>

#define NOTABLE_WAITING 0.01

static bool covers_timed_functions(const struct result *result, int measure) {
  int time = result_measure(result, TIME);
  for (unsigned i = 0; i < result->functions->len; i++) {
    const struct cost *cost = &((struct function *)result->functions->pdata[i])->cost;
    if (cost_value(cost, time, SELF) != MISSING && cost_value(cost, measure, SELF) == MISSING)
      return false;
  }
  return measure >= 0 && measure_has_figures(result, measure);
}

int derive_measure(struct result *result, const char *name, const char *whole, const char *part) {
  int minuend = result_measure(result, whole), subtrahend = result_measure(result, part);
  if (minuend < 0 || subtrahend < 0)
    return -1;
  int measure = result_add_difference(result, name, minuend, subtrahend);
  return covers_timed_functions(result, measure) ? measure : -1;
}

void derive_times(struct result *result) {
  derive_measure(result, CPU_TIME, TIME, OFF_CPU_TIME);
  derive_measure(result, BLOCKED_TIME, OFF_CPU_TIME, PREEMPTED_TIME);
}

struct result *load_for_viewing(const GPtrArray *directories, unsigned parts) {
  struct result *result = result_load(directories, parts);
  derive_times(result);
  return result;
}

bool measure_has_figures(const struct result *result, int measure) {
  for (unsigned i = 0; i < result->functions->len; i++) {
    const struct function *function = result->functions->pdata[i];
    if (measure_value(&function->cost, measure, SELF) != MISSING)
      return true;
  }
  return false;
}

static int default_measure(const struct result *result) {
  int time = result_measure(result, TIME);
  if (time >= 0 && measure_has_figures(result, time))
    return time;
  for (int measure = 0; measure < (int)result->measures->len; measure++)
    if (measure_has_figures(result, measure))
      return measure;
  return MEASURE_COUNT;
}

int option_measure(const struct result *result, const char *name) {
  if (!name)
    return default_measure(result);
  if (g_ascii_strcasecmp(name, "calls") == 0 || g_ascii_strcasecmp(name, "count") == 0)
    return MEASURE_COUNT;
  g_autofree char *with_unit = g_strconcat(name, "_ns", NULL);
  int measure = MAX(result_measure(result, name), result_measure(result, with_unit));
  if (measure >= 0)
    return measure;
  GString *known = g_string_new("calls");
  for (unsigned i = 0; i < result->measures->len; i++)
    g_string_append_printf(known, ", %s", measure_name(result, (int)i));
  die_of_usage("'%s' was not measured; there are: %s", name, known->str);
}

const char *measure_name(const struct result *result, int measure) {
  return measure == MEASURE_COUNT ? "calls" : result->measures->pdata[measure];
}

int64_t measure_value(const struct cost *cost, int measure, enum scope scope) {
  return measure == MEASURE_COUNT ? cost->count : cost_value(cost, measure, scope);
}

double measure_total(const struct result *result, int measure) {
  double total = 0;
  for (unsigned i = 0; i < result->functions->len; i++) {
    const struct function *function = result->functions->pdata[i];
    total += fmax(value_as_real(measure_value(&function->cost, measure, SELF)), 0);
  }
  return total;
}

int ranking_measure(const struct result *result) {
  int cpu = result_measure(result, CPU_TIME);
  return covers_timed_functions(result, cpu) ? cpu : option_measure(result, NULL);
}

bool measure_is_waiting(const struct result *result, int measure) {
  return g_strv_contains((const char *const[]){OFF_CPU_TIME, PREEMPTED_TIME, BLOCKED_TIME, NULL},
                         measure_name(result, measure));
}

bool result_is_summed(const struct result *result) {
  return result->processes > 1 || g_ascii_strtoll(result_fact(result, "threads"), NULL, 10) > 1;
}

bool result_has_waiting(const struct result *result) {
  int off_cpu = result_measure(result, OFF_CPU_TIME), time = result_measure(result, TIME);
  return off_cpu >= 0 && time >= 0 &&
         measure_total(result, off_cpu) > NOTABLE_WAITING * measure_total(result, time);
}

bool is_event(const struct result *result, int measure, const char *patterns) {
  g_autofree char *pattern = g_strdup_printf("@(%s)", patterns);
  return fnmatch(pattern, measure_name(result, measure), FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

int find_event(const struct result *result, const char *patterns) {
  for (int measure = 0; measure < (int)result->measures->len; measure++)
    if (is_event(result, measure, patterns))
      return measure;
  return -1;
}
