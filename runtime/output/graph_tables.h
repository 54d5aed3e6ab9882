/* The rows of nodes.csv, edges.csv, paths.csv, code.csv and sources.csv. */
#ifndef PAPIINSTR_RUNTIME_OUTPUT_GRAPH_TABLES_H
#define PAPIINSTR_RUNTIME_OUTPUT_GRAPH_TABLES_H

#include "runtime/output/measures.h"
#include "runtime/snapshot/graphs.h"

/* The pi_when bits of the files that these graphs need. */
unsigned pi_graph_files(const struct pi_graphs *graphs);
void pi_write_graph_rows(struct pi_output *output, enum pi_file_id file,
                         const struct pi_graphs *graphs, struct pi_arena *arena);

#endif
