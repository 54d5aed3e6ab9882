/* Which probes go on which edge and node, as steps of a small machine with two registers: `path`
 * and `rounds`. The plugin turns the steps into code; the tests interpret them.
 *
 * The number of the path so far is `path` plus a constant known for each node. The constants are
 * chosen so that `path` changes only off a spanning tree of the hottest edges. */
#ifndef PAPIINSTR_PLUGIN_PLAN_STEPS_H
#define PAPIINSTR_PLUGIN_PLAN_STEPS_H

#include "common/graph/layout.h"

#ifdef __cplusplus
extern "C" {
#endif

enum pi_step_kind {
  PI_STEP_COUNT,      /* counters[operand]++ */
  PI_STEP_START_NODE, /* a measured node starts; operand is the node */
  PI_STEP_SET_PATH,   /* path = operand */
  PI_STEP_ADD_PATH,   /* path += operand */
  PI_STEP_END_PATH,   /* number path + operand has run, and another path follows */
  PI_STEP_RETURN,     /* likewise, and the function returns */
  /* As PI_STEP_END_PATH, where it pays to test for `path == value` and count at a fixed address. */
  PI_STEP_END_ROUND,
  /* Number path + operand is the partial path that ends if a call in this node does not return.
   * A measured function notes it in its token. A count-only function counts it at once, and the
   * report subtracts the times that it went on. */
  PI_STEP_MAY_LEAVE,
  PI_STEP_RESUME,     /* the measured partial path that was last noted has ended */
  PI_STEP_ENTER_LOOP, /* rounds = 0 */
  PI_STEP_ROUND,      /* rounds++ */
  /* If rounds != 0: number path + operand has run, counters[counter] += rounds - 1, and
   * path = value. */
  PI_STEP_LEAVE_LOOP,
};

struct pi_step {
  enum pi_step_kind kind;
  uint32_t counter;
  uint64_t operand, value;
};

enum {
  PI_MOST_STEPS = 5
};

struct pi_steps {
  uint32_t count;
  struct pi_step steps[PI_MOST_STEPS];
};

struct pi_probes {
  const struct pi_graph *graph;
  uint32_t profile;
  struct pi_layout layout;
  uint32_t *edge_counter;
  uint64_t *node_constant;
  uint32_t *shortest_way; /* for each node, the last edge of the shortest way from the entry */
  /* Null unless the function's branches form a tree. Then each path is counted at a fixed address
   * on the edge that settles it, and a loop that inlines the function can still be vectorized. */
  const bool *settled;        /* for each node, whether only one way leads on from it */
  const uint64_t *fixed_part; /* of a path's number: after a settled node, or up to any other */
};

/* `graph` comes from pi_shape_graph. This sets `counted` on its edges. */
struct pi_probes pi_plan_probes(struct pi_arena *arena, struct pi_graph *graph, uint32_t profile);

/* The node that is started by the call itself, with no step: the first block, or the entry if that
 * block has other predecessors. */
uint32_t pi_first_node(const struct pi_graph *graph);

struct pi_steps pi_edge_steps(const struct pi_probes *probes, uint32_t edge);
/* They run after those of the edge that leads to the node. */
struct pi_steps pi_node_steps(const struct pi_probes *probes, uint32_t node);

#ifdef __cplusplus
}
#endif
#endif
