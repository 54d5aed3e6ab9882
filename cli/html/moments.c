#include "cli/html/moments.h"

#include "cli/base/order.h"
#include "cli/result/window.h"
#include "cli/view/measure.h"

#include <inttypes.h>
#include <stdlib.h>

#define LANES_BY_SELF_TIME 100
#define LANES_BY_SLOWEST_CALL 20

static void lower_to_launch(gpointer directory, gpointer span, gpointer start_ns) {
  (void)directory;
  int64_t *earliest = start_ns;
  *earliest = MIN(*earliest, ((const struct span *)span)->history->launch_ns);
}

/* A window's start_ns is its own, but its snapshots are placed by the time since the launch. */
int64_t run_start_ns(const struct result *result) {
  int64_t start_ns = MAX(g_ascii_strtoll(result_fact(result, "start_ns"), NULL, 10), 0);
  if (window_spans())
    g_hash_table_foreach(window_spans(), lower_to_launch, &start_ns);
  return start_ns;
}

void put_start(json_object *object, int64_t start_ns) {
  g_autofree char *digits = g_strdup_printf("%" PRId64, start_ns);
  put_text(object, "startNs", digits);
}

char *thread_label(const struct result *result, const char *thread, const char *name,
                   const char *rank, int64_t pid) {
  GString *label = g_string_new(NULL);
  g_string_printf(label, *name ? "thread %s (%s)" : "thread %s", thread, name);
  if (*rank)
    g_string_append_printf(label, " of rank %s", rank);
  if (result->processes > MAX(result->ranks, 1) && pid > 0)
    g_string_append_printf(label, "%s process %" PRId64, *rank ? "," : " of", pid);
  return g_string_free(label, FALSE);
}

static gint costliest_first(gconstpointer first, gconstpointer second, gpointer measure) {
  const struct function *a = *(struct function *const *)first,
                        *b = *(struct function *const *)second;
  gint order = DESCENDING(measure_value(&a->cost, GPOINTER_TO_INT(measure), SELF),
                          measure_value(&b->cost, GPOINTER_TO_INT(measure), SELF));
  return order ? order : DESCENDING(a->cost.count, b->cost.count);
}

gint slowest_first(gconstpointer first, gconstpointer second) {
  return DESCENDING((*(struct function *const *)first)->max_ns,
                    (*(struct function *const *)second)->max_ns);
}

GPtrArray *functions_with_lanes(const struct result *result) {
  GPtrArray *functions = g_ptr_array_new();
  for (unsigned i = 0; i < result->functions->len; i++)
    if (((struct function *)result->functions->pdata[i])->processes > 0)
      g_ptr_array_add(functions, result->functions->pdata[i]);
  g_ptr_array_sort_with_data(functions, costliest_first,
                             GINT_TO_POINTER(option_measure(result, NULL)));
  if (functions->len > LANES_BY_SELF_TIME + LANES_BY_SLOWEST_CALL) {
    qsort((void *)(functions->pdata + LANES_BY_SELF_TIME), functions->len - LANES_BY_SELF_TIME,
          sizeof(gpointer), slowest_first);
    g_ptr_array_set_size(functions, LANES_BY_SELF_TIME + LANES_BY_SLOWEST_CALL);
  }
  return functions;
}
