#include "plugin/graph/dump.h"

#include <cinttypes>

namespace papiinstr {
namespace {

void dump_steps(const pi_steps &steps) {
  /* In the order of pi_step_kind. */
  static const char *const names[] = {"count",    "start_node", "set_path",  "add_path",
                                      "end_path", "return",     "end_round", "may_leave",
                                      "resume",   "enter_loop", "round",     "leave_loop"};
  for (const pi_step *step = steps.steps; step < steps.steps + steps.count; step++)
    fprintf(dump_file, " %s(%" PRId64 ")", names[step->kind], static_cast<int64_t>(step->operand));
  fputc('\n', dump_file);
}

/* What became of the loop that the edge closes, if it closes one whose rounds are paths. */
const char *loop_decision(const pi_probes &probes, uint32_t e) {
  const pi_edge &way = probes.graph->edges[e];
  const pi_steps steps = pi_edge_steps(&probes, e);
  if (!way.goes_back || probes.layout.store == PI_PATHS_NOT_KEPT)
    return "";
  if (probes.layout.loop_of[way.to] != PI_NONE)
    return " (a loop with one way round: rounds are counted in a register)";
  for (uint32_t i = 0; i < steps.count; i++)
    if (steps.steps[i].kind == PI_STEP_END_ROUND)
      return " (a loop whose shortest round is counted at a fixed address)";
  return " (a loop that ends a path in each round)";
}

} // namespace

void dump_plan(const std::string &function, const pi_probes &probes, unsigned first_counter) {
  /* In the order of pi_path_store. */
  static const char *const stores[] = {"", "measured", "with a counter each", "through a cache"};
  const pi_graph &graph = *probes.graph;
  const pi_layout &layout = probes.layout;
  fprintf(dump_file, "'%s' has %u counters from %u on, %u of them for its %u edges\n",
          function.c_str(), layout.counter_count, first_counter, layout.first_path_counter,
          graph.edge_count);
  if (layout.store != PI_PATHS_NOT_KEPT)
    fprintf(dump_file, "'%s' has %" PRIu64 " paths%s, %s\n", function.c_str(),
            layout.numbering.path_count, layout.numbering.segmented ? " after cuts" : "",
            probes.settled ? "each counted where it is settled" : stores[layout.store]);
  for (uint32_t n = 0; n < graph.node_count; n++) {
    fprintf(dump_file, "  node %u, line %u%s%s:", n, graph.nodes[n].place.line,
            graph.nodes[n].is_loop ? " (a collapsed loop)" : "",
            pi_leaving_edge(&graph, n) != PI_NONE ? " (a call or loop may never end)" : "");
    dump_steps(pi_node_steps(&probes, n));
    for (uint32_t e = graph.out.first[n]; e < graph.out.first[n + 1]; e++) {
      if (graph.edges[e].kind == PI_EDGE_LEAVE)
        continue;
      fprintf(dump_file, "    to %u%s:", graph.edges[e].to, loop_decision(probes, e));
      dump_steps(pi_edge_steps(&probes, e));
    }
  }
}

} // namespace papiinstr
