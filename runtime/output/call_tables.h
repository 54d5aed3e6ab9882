/* The rows of functions.csv, sites.csv, callpaths.csv, histograms.csv and lines.csv. */
#ifndef PAPIINSTR_RUNTIME_OUTPUT_CALL_TABLES_H
#define PAPIINSTR_RUNTIME_OUTPUT_CALL_TABLES_H

#include "runtime/output/measures.h"
#include "runtime/snapshot/rows.h"

/* The snapshot's function rows, costliest first. */
void **pi_rank_functions(struct pi_snapshot *snapshot);

void pi_write_functions(struct pi_output *output, struct pi_snapshot *snapshot, void **ranked);
void pi_write_sites(struct pi_output *output, struct pi_snapshot *snapshot);
void pi_write_callpaths(struct pi_output *output, struct pi_snapshot *snapshot);
void pi_write_recursions(struct pi_output *output, struct pi_snapshot *snapshot);
void pi_write_histograms(struct pi_output *output, struct pi_snapshot *snapshot, void **ranked);
void pi_write_lines(struct pi_output *output, struct pi_snapshot *snapshot);

#endif
