#include "common/graph/flow.h"

struct balance {
  uint64_t surplus;     /* known inflow less known outflow, modulo 2^64 */
  uint32_t unknown;     /* how many of the node's edges have no count yet */
  uint32_t unknown_xor; /* of their indices: the edge itself, once only one is left */
};

static void settle(struct balance *balances, const struct pi_graph *graph, uint32_t e,
                   uint64_t count) {
  struct balance *from = &balances[graph->edges[e].from];
  struct balance *to = &balances[graph->edges[e].to];
  *from = (struct balance){from->surplus - count, from->unknown - 1, from->unknown_xor ^ e};
  *to = (struct balance){to->surplus + count, to->unknown - 1, to->unknown_xor ^ e};
}

int64_t *pi_derive_edge_counts(struct pi_arena *arena, const struct pi_graph *graph,
                               const uint64_t *counters) {
  int64_t *counts = PI_NEW(arena, int64_t, graph->edge_count);
  struct balance *balances = PI_NEW(arena, struct balance, graph->node_count);
  for (uint32_t e = 0; e < graph->edge_count; e++) {
    const struct pi_edge *edge = &graph->edges[e];
    balances[edge->from].unknown++;
    balances[edge->from].unknown_xor ^= e;
    balances[edge->to].unknown++;
    balances[edge->to].unknown_xor ^= e;
    if (edge->counted)
      counts[e] = (int64_t)*counters++;
    if (edge->counted || edge->never)
      settle(balances, graph, e, (uint64_t)counts[e]);
  }
  /* Strips the tree leaf by leaf, towards the entry and the exit. */
  for (uint32_t leaf = 0; leaf < graph->node_count; leaf++) {
    for (uint32_t node = leaf; node > PI_EXIT_NODE && balances[node].unknown == 1;) {
      uint32_t e = balances[node].unknown_xor;
      bool outgoing = graph->edges[e].from == node;
      uint64_t count = outgoing ? balances[node].surplus : -balances[node].surplus;
      counts[e] = (int64_t)count;
      settle(balances, graph, e, count);
      node = outgoing ? graph->edges[e].to : graph->edges[e].from;
    }
  }
  return counts;
}
