/* A snapshot's nodes, edges and paths, decoded, with the copies of each function summed. */
#ifndef PAPIINSTR_RUNTIME_SNAPSHOT_GRAPHS_H
#define PAPIINSTR_RUNTIME_SNAPSHOT_GRAPHS_H

#include "common/graph/rows.h"
#include "runtime/snapshot/snapshot.h"

/* Owner: the function; key: the graph's hash. */
struct pi_graph_sum {
  struct pi_entry entry;
  unsigned profile;
  const struct pi_node_row *nodes;
  struct pi_sums *node_sums;
  struct pi_edge_row *edges; /* null unless a copy has them */
  size_t node_count, edge_count;
  struct pi_table paths;
  struct pi_sums other_paths;
};

struct pi_path_sum {
  struct pi_entry entry;
  struct pi_path_row row;
  struct pi_sums sums;
};

struct pi_graphs {
  void **sums; /* in source order */
  size_t count;
  unsigned profiles; /* the pi_profile bits that any of them has */
  bool reached;
  /* Of every site, with or without a graph. They are distinct, and sorted by file. */
  const struct pi_source *sources;
  size_t source_count;
};

struct pi_graphs pi_collect_graphs(struct pi_snapshot *snapshot);

#endif
