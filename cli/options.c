#include "cli/options.h"

#include "cli/message.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

unsigned option_count(const struct argp_state *state, const char *argument) {
  guint64 count = 0;
  if (!g_ascii_string_to_unsigned(argument, 10, 0, UINT_MAX, &count, NULL))
    argp_error(state, "'%s' is not a whole number from 0 to %u", argument, UINT_MAX);
  return (unsigned)count;
}

double option_real(const struct argp_state *state, const char *argument, const char *unit) {
  char *end;
  double number = g_ascii_strtod(argument, &end);
  if (end == argument || (*end && strcmp(end, unit) != 0) || !isfinite(number) || number < 0)
    argp_error(state, "'%s' is not a number from 0 up, such as 2.5 or 2.5%s", argument, unit);
  return number;
}

bool patterns_pick(const GPtrArray *patterns, const struct function *function) {
  for (unsigned i = 0; i < patterns->len; i++) {
    const char *pattern = patterns->pdata[i];
    if (strstr(function->name, pattern) ||
        (strchr(pattern, '(') && strstr(function->label, pattern)) ||
        strcmp(function->label, pattern) == 0 || fnmatch(pattern, function->name, 0) == 0 ||
        fnmatch(pattern, function->symbol, 0) == 0)
      return true;
  }
  return patterns->len == 0;
}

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
