/* A function's control-flow graph. Nothing in common/graph/ or plugin/plan/ recurses or uses
 * floating point, and every arena has an `exhausted` handler. Time is linear in the edges, apart
 * from one sort. */
#ifndef PAPIINSTR_COMMON_GRAPH_GRAPH_H
#define PAPIINSTR_COMMON_GRAPH_GRAPH_H

#include "common/arena.h"

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
  PI_ENTRY_NODE,
  PI_EXIT_NODE,
};

#define PI_NONE UINT32_MAX

enum pi_calls {
  PI_NO_CALLS,
  PI_CALLS_RETURN, /* it has calls, and all are known to return */
  PI_CALLS_MAY_LEAVE,
};

struct pi_place {
  uint32_t source; /* among the unit's source files */
  uint32_t line;   /* 0 if it has none */
};

struct pi_node {
  struct pi_place place;
  /* Every line that it covers, by file and then ascending. The file of `place` comes first. */
  const struct pi_place *lines;
  uint32_t line_count;
  uint8_t calls;   /* enum pi_calls */
  bool is_loop;    /* a collapsed loop */
  bool polls;      /* it reads something that may change behind the program's back */
  bool impossible; /* the source says that it is never reached */
};

enum pi_edge_kind {
  PI_EDGE_NEXT,
  PI_EDGE_TRUE,
  PI_EDGE_FALSE,
  PI_EDGE_CASE,
  PI_EDGE_GOTO, /* computed goto or asm goto */
  PI_EDGE_EXCEPTION,
  PI_EDGE_LEAVE,  /* to the exit, through a call that does not return; cannot hold a probe */
  PI_EDGE_RESUME, /* from the entry, to a second return of setjmp or a non-local label */
};

struct pi_edge {
  const char *label; /* what the source calls it; null if `kind` says all */
  uint32_t from, to;
  uint32_t odds;  /* a guess, against the other edges from the same node; below 2^12 */
  uint8_t kind;   /* enum pi_edge_kind */
  bool never;     /* known not to be taken */
  bool counted;   /* it has a counter */
  bool goes_back; /* the other edges form no cycle */
};

/* The edges at node n are edges[first[n]] up to edges[first[n + 1]], in ascending order. */
struct pi_adjacency {
  uint32_t *first, *edges;
};

struct pi_graph {
  struct pi_node *nodes;
  struct pi_edge *edges;
  uint32_t node_count, edge_count;

  struct pi_adjacency out, in;
  uint32_t *order; /* all nodes; only edges that go back lead to an earlier one */
};

static inline uint32_t pi_degree(const struct pi_adjacency *adjacency, uint32_t node) {
  return adjacency->first[node + 1] - adjacency->first[node];
}

static inline uint32_t pi_edge_at(const struct pi_adjacency *adjacency, uint32_t node, uint32_t i) {
  return adjacency->edges[adjacency->first[node] + i];
}

/* The node's PI_EDGE_LEAVE if that can be taken, else PI_NONE. */
uint32_t pi_leaving_edge(const struct pi_graph *graph, uint32_t node);

#ifdef __cplusplus
}
#endif
#endif
