#include "cli/export/dot.h"

#include "cli/base/message.h"
#include "cli/view/counted.h"
#include "cli/view/drawing.h"
#include "cli/view/measure.h"
#include "cli/result/load.h"

#include <stdio.h>

static Agraph_t *draw_selected(const struct result *result, const struct selection *selection,
                               int measure) {
  g_autoptr(GPtrArray) graphs = g_ptr_array_new();
  for (unsigned i = 0; i < result->graphs->len; i++) {
    struct graph *graph = result->graphs->pdata[i];
    if (selection_picks(selection, graph->function))
      g_ptr_array_add(graphs, graph);
  }
  if (graphs->len == 0)
    die("no function that matches the filter has a graph; it needs profile=node, edge or path");
  return graphs->len == 1 ? draw_control_flow(result, graphs->pdata[0], measure)
                          : draw_control_flows(result, graphs, measure);
}

void export_dot(const GPtrArray *directories, const char *measure_option,
                const struct selection *selection, bool call_graph) {
  struct result *result =
      load_for_viewing(directories, LOAD_CALLPATHS | LOAD_RECURSIONS | LOAD_GRAPHS);
  int measure = option_measure(result, measure_option);
  Agraph_t *drawing = call_graph || (result->graphs->len == 0 && !selection->rules)
                          ? draw_call_graph(result, measure)
                          : draw_selected(result, selection, measure);
  agwrite(drawing, stdout);
  agclose(drawing);
  result_free(result);
}
