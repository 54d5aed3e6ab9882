#include "cli/result/result.h"

#include <math.h>

#define NOTE_LIMIT 100

struct fact *result_find_fact(const struct result *result, const char *key) {
  for (unsigned i = 0; i < result->facts->len; i++) {
    struct fact *fact = result->facts->pdata[i];
    if (g_ascii_strcasecmp(fact->key, key) == 0)
      return fact;
  }
  return NULL;
}

const char *result_fact(const struct result *result, const char *key) {
  const struct fact *fact = result_find_fact(result, key);
  return fact ? fact->value : "";
}

void result_set_fact(struct result *result, const char *key, const char *value) {
  struct fact *fact = result_find_fact(result, key);
  if (!fact) {
    fact = g_new0(struct fact, 1);
    fact->key = g_utf8_make_valid(key, -1);
    g_ptr_array_add(result->facts, fact);
  }
  g_autofree char *replaced = fact->value;
  fact->value = g_utf8_make_valid(value, -1);
}

void result_add_note(struct result *result, const char *note) {
  if (g_ptr_array_find_with_equal_func(result->notes, note, g_str_equal, NULL))
    return;
  if (result->notes->len == NOTE_LIMIT)
    note = "there are more notes in the run.csv of each process";
  if (result->notes->len <= NOTE_LIMIT)
    g_ptr_array_add(result->notes, g_utf8_make_valid(note, -1));
}

int result_measure(const struct result *result, const char *name) {
  for (unsigned measure = 0; measure < result->measures->len; measure++)
    if (g_ascii_strcasecmp(result->measures->pdata[measure], name) == 0)
      return (int)measure;
  return -1;
}

const char *result_thread_name(const struct result *result, const char *thread) {
  for (unsigned i = 0; i < result->sites->len; i++) {
    const struct site *site = result->sites->pdata[i];
    if (*site->thread_name && strcmp(site->thread, thread) == 0)
      return site->thread_name;
  }
  return "";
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

bool function_counted_only(const struct function *function) {
  return function->cost.count > 0 && !cost_has_figures(&function->cost);
}

struct callpath *callpath_next(const struct callpath *callpath) {
  if (callpath->first_child)
    return callpath->first_child;
  while (callpath && !callpath->next_sibling)
    callpath = callpath->parent;
  return callpath ? callpath->next_sibling : NULL;
}
