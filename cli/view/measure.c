#include "cli/view/measure.h"

#include "cli/base/message.h"

bool measure_has_figures(const struct result *result, int measure) {
  for (unsigned i = 0; i < result->functions->len; i++) {
    const struct function *function = result->functions->pdata[i];
    if (measure_value(&function->cost, measure, SELF) != MISSING)
      return true;
  }
  return false;
}

int option_measure(const struct result *result, const char *name) {
  int time = result_measure(result, "time_ns");
  if (!name)
    return measure_has_figures(result, time) ? time : MEASURE_COUNT;
  if (g_ascii_strcasecmp(name, "calls") == 0 || g_ascii_strcasecmp(name, "count") == 0)
    return MEASURE_COUNT;
  int measure = g_ascii_strcasecmp(name, "time") == 0 ? time : result_measure(result, name);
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
