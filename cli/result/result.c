/* Questions about a loaded result. */
#include "cli/result/result.h"

#include <math.h>

int result_measure(const struct result *result, const char *name) {
  for (unsigned measure = 0; measure < result->measures->len; measure++)
    if (g_ascii_strcasecmp(result->measures->pdata[measure], name) == 0)
      return (int)measure;
  return -1;
}

double result_probe_cost(const struct result *result, const char *side, const char *measure) {
  g_autofree char *key = g_strdup_printf("probe_%s:%s", side, measure);
  const char *value = result_fact(result, key);
  return *value ? g_ascii_strtod(value, NULL) : NAN;
}

double result_probe_ns(const struct result *result) {
  return result_probe_cost(result, "inner", "time_ns") +
         result_probe_cost(result, "outer", "time_ns");
}

double function_call_ns(const struct result *result, const struct function *function) {
  int64_t time = cost_value(&function->cost, result_measure(result, "time_ns"), INCLUSIVE);
  if (time == MISSING || function->cost.count == 0)
    return NAN;
  double mean = (double)time / (double)function->cost.count;
  double inner = result_probe_cost(result, "inner", "time_ns");
  bool raw = g_ascii_strcasecmp(result_fact(result, "compensated"), "no") == 0;
  return raw && !isnan(inner) ? fmax(mean - inner, 0) : mean;
}

bool function_too_short(const struct result *result, const struct function *function) {
  return function_call_ns(result, function) < result_probe_ns(result);
}

struct callpath *callpath_next(const struct callpath *callpath) {
  if (callpath->first_child)
    return callpath->first_child;
  while (callpath && !callpath->next_sibling)
    callpath = callpath->parent;
  return callpath ? callpath->next_sibling : NULL;
}
