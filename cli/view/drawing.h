/* Results as Graphviz graphs, not yet laid out. Free them with agclose. */
#ifndef PAPIINSTR_CLI_VIEW_DRAWING_H
#define PAPIINSTR_CLI_VIEW_DRAWING_H

#include "cli/result/result.h"

#include <cgraph.h>

/* Its function's label, with its hash if the function has several. The caller frees it. */
char *graph_title(const struct graph *graph);

/* A function's control-flow graph, with nodes shaded by the self figure of `measure`, or by count
 * if that is -1 or the nodes lack it. Node N is named "nN", and has that as its `id` too; an edge's
 * `id` is "eFROM-TO". Without edge rows, the edges are those of the paths that ran. */
Agraph_t *draw_control_flow(const struct result *result, const struct graph *graph, int measure);

/* Several of them, an array of struct graph, as clusters of one drawing. */
Agraph_t *draw_control_flows(const struct result *result, const GPtrArray *graphs, int measure);

/* Who calls whom, shaded likewise. Needs LOAD_CALLPATHS. */
Agraph_t *draw_call_graph(const struct result *result, int measure);

#endif
