/* From a function's encoded graph and its raw counts to the rows of nodes.csv, edges.csv and
 * paths.csv. Nothing here calls malloc: results may be written from a signal handler. Every arena
 * has an `exhausted` handler. */
#ifndef PAPIINSTR_COMMON_GRAPH_REPORT_H
#define PAPIINSTR_COMMON_GRAPH_REPORT_H

#include "common/arena.h"

#include <stdbool.h>
#include <stdint.h>

struct pi_path_count {
  uint64_t key; /* as in common/abi.h */
  uint64_t count;
};

struct pi_graph_counts {
  /* The unit's counters, summed over threads. The function's path cache is not read. */
  const uint64_t *counters;
  /* From the runtime's path tables, each key once: every measured path, or what path_miss moved
   * and what is still in the threads' caches. */
  const struct pi_path_count *paths;
  size_t path_count;
  bool paths_overflowed; /* the tables were full, so some keys are missing */
};

struct pi_node_row {
  const char *kind;
  uint32_t line;
  uint64_t count; /* from the edge counters, where the function has them */
};

struct pi_edge_row {
  uint32_t from, to;
  const char *kind;
  uint64_t count;
};

struct pi_path_row {
  uint64_t key, number, count;
  const char *start;     /* entry, loop, cut or resume */
  const char *end;       /* exit, loop, cut or partial */
  const uint32_t *nodes; /* with the target of the edge that ends it, unless it is partial */
  uint32_t node_count;
};

struct pi_graph_report {
  uint64_t hash; /* the same for two copies of a function exactly if their rows can be added */
  bool has_edge_counts;
  bool segmented; /* the function has too many paths to number, and was cut */
  bool clamped;   /* a derived count was negative: the run stopped inside this function */
  struct pi_node_row *nodes; /* indexed by node; node 0 is the entry and node 1 the exit */
  struct pi_edge_row *edges;
  struct pi_path_row *paths; /* those that ran */
  size_t node_count, edge_count, path_count;
};

struct pi_graph_report pi_graph_report(struct pi_arena *arena, const unsigned char *encoding,
                                       const struct pi_graph_counts *counts);

struct pi_counter_range {
  uint32_t first, count;
};

/* Which of the unit's counters are the function's cache of {key, count} pairs; none for most
 * functions. Adding these up over threads means nothing: each thread's pairs with a non-zero key
 * belong in pi_graph_counts.paths. */
struct pi_counter_range pi_graph_path_cache(const unsigned char *encoding);

#endif
