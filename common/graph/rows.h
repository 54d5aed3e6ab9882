/* From a function's encoded graph and its raw counts to the rows of nodes.csv, code.csv,
 * edges.csv and paths.csv. Nothing here calls malloc: results may be written from a signal handler.
 */
#ifndef PAPIINSTR_COMMON_GRAPH_ROWS_H
#define PAPIINSTR_COMMON_GRAPH_ROWS_H

#include "common/description.h"
#include "common/graph/path_rows.h"

/* The lines that a node covers in one file. */
struct pi_code_row {
  const char *source_file;
  const uint32_t *lines;
  uint32_t line_count;
};

struct pi_node_row {
  const char *kind, *source_file;
  uint32_t line, code_count;
  const struct pi_code_row *code;
  uint64_t count; /* from the edge counters, where the function has them */
};

struct pi_edge_row {
  uint32_t from, to;
  const char *kind, *label;
  uint64_t count;
  bool is_listed; /* any call might not return, and listing them all would bury the other edges */
};

struct pi_graph_rows {
  uint64_t hash; /* the same for two copies of a function exactly if their rows can be added */
  bool has_edge_counts;
  bool segmented; /* the function has too many paths to number, and was cut */
  bool clamped;   /* a derived count was negative: the run stopped inside this function */
  struct pi_node_row *nodes; /* indexed by node; node 0 is the entry and node 1 the exit */
  struct pi_edge_row *edges; /* in the graph's order, by `from` */
  size_t node_count, edge_count;
  struct pi_path_rows paths;
};

/* `sources` are the unit's. Strings in the rows point into those and into `encoding`. */
struct pi_graph_rows pi_graph_rows(struct pi_arena *arena, const unsigned char *encoding,
                                   const struct pi_source *sources,
                                   const struct pi_graph_counts *counts);

#endif
