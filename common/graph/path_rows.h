/* The paths of a report. */
#ifndef PAPIINSTR_COMMON_GRAPH_PATH_ROWS_H
#define PAPIINSTR_COMMON_GRAPH_PATH_ROWS_H

#include "common/graph/layout.h"
#include "common/graph/report.h"

/* `counters` starts at the function's first. */
void pi_add_path_rows(struct pi_arena *arena, struct pi_graph_report *report,
                      const struct pi_graph *graph, const struct pi_layout *layout,
                      const uint64_t *counters, const struct pi_graph_counts *counts);

#endif
