/* From a function's raw counts to the paths that ran. */
#ifndef PAPIINSTR_COMMON_GRAPH_PATH_ROWS_H
#define PAPIINSTR_COMMON_GRAPH_PATH_ROWS_H

#include "common/graph/encoding.h"

struct pi_path_count {
  uint64_t key; /* as in common/abi.h */
  uint64_t count;
};

struct pi_graph_counts {
  /* The unit's counters, summed over threads. The function's path cache is not read. */
  const uint64_t *counters;
  /* From the runtime's path tables, each key once: every path that is measured or cached. */
  const struct pi_path_count *paths;
  size_t path_count;
  bool paths_overflowed; /* the tables were full, so some keys are missing */
};

struct pi_path_row {
  uint64_t key, number, count;
  const char *start;     /* entry, loop, cut or resume */
  const char *end;       /* exit, loop, cut or partial */
  const uint32_t *nodes; /* with the target of the edge that ends it, unless it is partial */
  uint32_t node_count;
};

struct pi_path_rows {
  struct pi_path_row *rows;
  size_t count;
  bool clamped; /* more paths went on from a call than had reached it */
};

struct pi_path_rows pi_path_rows(struct pi_arena *arena,
                                 const struct pi_graph_description *description,
                                 const struct pi_graph_counts *counts);

#endif
