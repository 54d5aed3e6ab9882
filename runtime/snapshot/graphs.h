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
  size_t node_count;
  struct pi_table edges, paths;
  struct pi_sums other_paths;
};

/* Copies list an abnormal edge only if they took it, so edges are matched by kind (the owner) and
 * by their ends (the key). */
struct pi_edge_sum {
  struct pi_entry entry;
  struct pi_edge_row row;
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
