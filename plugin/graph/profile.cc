/* The graph is read before any probe is added, inlining or optimization, so it is the source's.
 * plugin/plan/ decides what runs on each node and edge; this file puts it there. */
#include "plugin/graph/profile.h"

#include "common/graph/encoding.h"
#include "common/profile.h"
#include "plugin/graph/dump.h"
#include "plugin/graph/emitter.h"
#include "plugin/graph/reader.h"
#include "plugin/trees.h"

namespace papiinstr {
namespace {

class placer {
public:
  placer(const source_graph &source, const pi_shape &shape, const pi_probes &probes,
         step_emitter &emitter)
      : source(source), shape(shape), probes(probes), emitter(emitter) {}

  /* What would run from the end of `block` to the return, which is reached with no branch. */
  gimple_seq code_after(basic_block block) const {
    gimple_seq code = nullptr;
    const pi_graph &graph = source.graph();
    for (uint32_t node = source.node_of(block); node != PI_EXIT_NODE;) {
      uint32_t onward = PI_NONE;
      for (uint32_t k = 0; k < pi_degree(&graph.out, node); k++)
        if (graph.edges[pi_edge_at(&graph.out, node, k)].kind == PI_EDGE_NEXT)
          onward = pi_edge_at(&graph.out, node, k);
      node = graph.edges[onward].to;
      emitter.emit(&code, pi_edge_steps(&probes, shape.edge_of[onward]));
      emitter.emit(&code, pi_node_steps(&probes, shape.node_of[node]));
    }
    return code;
  }

  void place() const {
    for (uint32_t node = PI_EXIT_NODE + 1; node < source.graph().node_count; node++)
      place_on_node(node);
    for (uint32_t e = 0; e < source.graph().edge_count; e++)
      place_on_edge(e);
    /* Without this, splitting each edge of a switch would search all its cases. */
    start_recording_case_labels();
    gsi_commit_edge_inserts();
    end_recording_case_labels();
  }

private:
  bool is_in_collapsed_loop(uint32_t node) const {
    return shape.graph.nodes[shape.node_of[node]].is_loop;
  }

  void place_on_node(uint32_t node) const {
    if (is_in_collapsed_loop(node))
      return;
    gimple_seq code = nullptr;
    emitter.emit(&code, pi_node_steps(&probes, shape.node_of[node]));
    gimple_stmt_iterator at = gsi_after_labels(source.start_of(node));
    gsi_insert_seq_before(&at, code, GSI_SAME_STMT);
  }

  void place_on_edge(uint32_t e) const {
    if (shape.edge_of[e] == PI_NONE)
      return;
    const pi_edge &way = source.graph().edges[e];
    edge carrier = source.carrier_of(e);
    gimple_seq code = nullptr;
    if (way.from == PI_ENTRY_NODE && way.kind != PI_EDGE_RESUME)
      emitter.emit(&code, pi_node_steps(&probes, PI_ENTRY_NODE));
    emitter.emit(&code, pi_edge_steps(&probes, shape.edge_of[e]));
    const bool joins_in_mid_node =
        way.kind == PI_EDGE_RESUME && carrier->dest != source.start_of(way.to);
    if (joins_in_mid_node || is_in_collapsed_loop(way.to))
      emitter.emit(&code, pi_node_steps(&probes, shape.node_of[way.to]));
    if (code)
      gsi_insert_seq_on_edge(carrier, code);
  }

  const source_graph &source;
  const pi_shape &shape;
  const pi_probes &probes;
  step_emitter &emitter;
};

void out_of_memory() {
  fatal_error(UNKNOWN_LOCATION, "papiinstr: out of memory");
}

} // namespace

tree path_key_for(unsigned profile) {
  if (profile & PI_COUNT_ONLY)
    return NULL_TREE;
  if (profile & PI_PROFILE_PATH)
    return create_tmp_reg(uint64_type_node);
  return profile & PI_PROFILE_NODE ? word(PI_NO_PATH) : NULL_TREE;
}

void add_graph_probes(unit &owner, unsigned site, counters &all, returning_calls &calls,
                      probe *body, std::vector<tail_call> &tails) {
  pi_arena arena = {};
  arena.exhausted = out_of_memory;
  const unsigned profile = owner.site_at(site).profile;
  for (const tail_call &tail : tails)
    if (tail.skips_branches)
      calls.may_be_jump(tail.call);
  const source_graph source(&arena, calls);
  pi_shape shape = source.shape(&arena, profile & PI_COLLAPSE_LOOPS);
  const pi_probes probes = pi_plan_probes(&arena, &shape.graph, profile);

  const unsigned first = all.allocate(probes.layout.counter_count, site);
  std::vector<unsigned char> &encoding = owner.site_at(site).graph;
  const pi_graph_description description = {first, shape.graph, probes.layout};
  encoding.resize(pi_graph_encode(&description, nullptr));
  pi_graph_encode(&description, encoding.data());
  if (dump_file)
    dump_plan(owner.site_at(site).name, probes, first);

  if (body)
    body->start_at(pi_first_node(&shape.graph));
  step_emitter emitter(owner, all, probes.layout, first, body ? body->token() : NULL_TREE,
                       body ? body->key() : NULL_TREE);
  const placer where(source, shape, probes, emitter);
  for (tail_call &tail : tails) {
    /* Where the way out depends on the result, a jump is an abnormal edge and ends a partial path.
     */
    if (!tail.skips_branches)
      tail.skipped_probes = where.code_after(gimple_bb(tail.call));
    else if (!body)
      add_depth_test(tail, all, site);
    else if (body->key() && !CONSTANT_CLASS_P(body->key()))
      tail.skipped_probes = gimple_build_assign(body->key(), word(PI_NO_PATH));
  }
  where.place();
  emitter.finish();
  pi_arena_release(&arena);
}

} // namespace papiinstr
