#include "cli/diff/metrics.h"

#include "cli/diff/print.h"
#include "cli/view/expression.h"
#include "cli/view/metric.h"

void check_metrics(const struct comparison *comparison) {
  for (enum side side = OLD; side < SIDE_COUNT && expression_definitions()->len > 0; side++)
    g_ptr_array_unref(metrics_of(comparison->results[side]));
}

static void take_values(GArray *changes, const struct result *result, enum side side,
                        const char *name) {
  g_autoptr(GPtrArray) metrics = metrics_of(result);
  const struct metric *metric = metric_named(metrics, name);
  for (unsigned i = 0; i < changes->len; i++) {
    struct change *change = &g_array_index(changes, struct change, i);
    const struct function *function = change->functions[side];
    change->bias = change->squared_chance = 0;
    if (change->present[side])
      change->values[side] =
          metric_value(metric, &(struct line){.function = function, .cost = &function->cost});
  }
}

void print_metrics(const struct comparison *comparison, const GArray *functions, unsigned top) {
  for (unsigned i = 0; i < expression_definitions()->len; i++) {
    g_autofree char *name = expression_name(expression_definitions()->pdata[i]);
    g_autofree char *title = g_strdup_printf("Figures of %s", name);
    g_autoptr(GArray) changes = g_array_copy((GArray *)functions);
    for (enum side side = OLD; side < SIDE_COUNT; side++)
      take_values(changes, comparison->results[side], side, name);
    print_changes(changes, title, name, top);
  }
}
