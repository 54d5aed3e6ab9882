/* The result files. Each pi_write_ function writes one, header first. */
#ifndef PAPIINSTR_RUNTIME_OUTPUT_TABLES_H
#define PAPIINSTR_RUNTIME_OUTPUT_TABLES_H

#include "runtime/output/csv.h"
#include "runtime/snapshot/graphs.h"
#include "runtime/snapshot/snapshot.h"

enum {
  PI_TABLE_COUNT = 8
};

/* How much went into a file, so that a reader can tell if it was cut off. */
struct pi_extent {
  const char *name;
  uint64_t rows, bytes;
};

struct pi_results {
  struct pi_snapshot snapshot;
  struct pi_graphs graphs;
  void **functions; /* the snapshot's function rows, costliest first */
  const char *ended;
  struct pi_extent written[PI_TABLE_COUNT];
  size_t written_count;
};

void pi_rank_functions(struct pi_results *results);
void pi_write_functions(struct pi_csv *csv, struct pi_results *results);
void pi_write_sites(struct pi_csv *csv, struct pi_results *results);
void pi_write_callpaths(struct pi_csv *csv, struct pi_results *results);
void pi_write_histograms(struct pi_csv *csv, struct pi_results *results);

void pi_write_nodes(struct pi_csv *csv, struct pi_results *results);
void pi_write_edges(struct pi_csv *csv, struct pi_results *results);
void pi_write_paths(struct pi_csv *csv, struct pi_results *results);

void pi_write_run(struct pi_csv *csv, struct pi_results *results);

#endif
