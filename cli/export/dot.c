/* Graphviz's dot: control-flow graphs where the result has them, else the call graph. */
#include "cli/export/formats.h"

#include "cli/view/drawing.h"
#include "cli/base/message.h"
#include "cli/view/selection.h"
#include "cli/view/measure.h"

#include <stdio.h>

static Agraph_t *draw(const struct result *result, const struct export_options *options) {
  int measure = option_measure(result, options->measure);
  if (options->call_graph || (result->graphs->len == 0 && options->patterns->len == 0))
    return draw_call_graph(result, measure);
  g_autoptr(GPtrArray) graphs = g_ptr_array_new();
  for (unsigned i = 0; i < result->graphs->len; i++) {
    struct graph *graph = result->graphs->pdata[i];
    if (patterns_pick(options->patterns, graph->function))
      g_ptr_array_add(graphs, graph);
  }
  if (graphs->len == 0)
    die("no function that matches the filter has a graph; it needs profile=node, edge or path");
  return graphs->len == 1 ? draw_control_flow(result, graphs->pdata[0], measure)
                          : draw_control_flows(result, graphs, measure);
}

void export_dot(const GPtrArray *directories, const struct export_options *options) {
  struct result *result = result_load(directories, LOAD_CALLPATHS | LOAD_GRAPHS);
  Agraph_t *drawing = draw(result, options);
  agwrite(drawing, stdout);
  agclose(drawing);
  result_free(result);
}
