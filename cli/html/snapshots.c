#include "cli/html/snapshots.h"

#include "cli/html/columns.h"
#include "cli/html/moments.h"
#include "cli/result/load.h"
#include "cli/result/steps.h"
#include "cli/view/measure.h"

#define MOST_STEPS 64

struct series {
  const GPtrArray *functions;
  json_object *steps;
};

static void add_step(const struct step *step, void *context) {
  const struct series *series = context;
  derive_times(step->result);
  g_autoptr(GPtrArray) rows = g_ptr_array_new();
  for (unsigned i = 0; i < series->functions->len; i++) {
    const struct function *function = series->functions->pdata[i];
    g_ptr_array_add(rows, store_find_function(step->result, function->symbol, function->file));
  }
  json_object *table = push(series->steps, json_object_new_object());
  put(table, "from", json_object_new_double(step->from_s * 1e9));
  put(table, "to", json_object_new_double(step->to_s * 1e9));
  put_text(table, "label", step->label);
  put_calls(table, step->result, rows, offsetof(struct function, cost));
}

void append_snapshots(GString *page, const struct result *result, const GPtrArray *directories) {
  g_autoptr(GPtrArray) functions = functions_with_lanes(result);
  struct series series = {functions, json_object_new_array()};
  steps_visit(directories, LOAD_HISTOGRAMS | LOAD_SLOWEST, MOST_STEPS, add_step, &series);
  if (json_object_array_length(series.steps) == 0) {
    json_object_put(series.steps);
    return;
  }
  json_object *indexes = json_object_new_array();
  for (unsigned i = 0; i < functions->len; i++)
    push(indexes, new_figure(((struct function *)functions->pdata[i])->index));
  append_block(page, indexes, "stepped");
  append_block(page, series.steps, "snapshots");
}
