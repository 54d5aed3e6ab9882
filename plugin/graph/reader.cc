#include "plugin/graph/reader.h"

#include "plugin/graph/blocks.h"
#include "plugin/graph/entrances.h"
#include "plugin/graph/labels.h"
#include "plugin/graph/lines.h"
#include "plugin/graph/loops.h"
#include "plugin/graph/odds.h"
#include "plugin/plan/index.h"
#include "plugin/trees.h"

namespace papiinstr {
namespace {

pi_edge_kind kind_of(edge way) {
  if (way->flags & EDGE_EH)
    return PI_EDGE_EXCEPTION;
  if (way->flags & (EDGE_TRUE_VALUE | EDGE_FALSE_VALUE))
    return way->flags & EDGE_TRUE_VALUE ? PI_EDGE_TRUE : PI_EDGE_FALSE;
  if ((way->flags & EDGE_FALLTHRU) || way->dest->index == EXIT_BLOCK)
    return PI_EDGE_NEXT;
  const enum gimple_code code = gimple_code(gsi_stmt(gsi_last_bb(way->src)));
  return code == GIMPLE_GOTO || code == GIMPLE_ASM ? PI_EDGE_GOTO : PI_EDGE_CASE;
}

} // namespace

source_graph::source_graph(pi_arena *arena, const returning_calls &calls) : nodes(2), lines(2) {
  starts = {ENTRY_BLOCK_PTR_FOR_FN(cfun), EXIT_BLOCK_PTR_FOR_FN(cfun)};
  owners = {{starts[PI_ENTRY_NODE], PI_ENTRY_NODE}, {starts[PI_EXIT_NODE], PI_EXIT_NODE}};
  const pi_place first = graph_place(location_of(cfun->decl));
  const pi_place last = graph_place(cfun->function_end_locus);
  nodes[PI_ENTRY_NODE].place = first;
  nodes[PI_EXIT_NODE].place =
      last.line && (last.source != first.source || last.line > first.line) ? last : first;
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, cfun) {
    if (only_forwards(block))
      forwarders.insert(block);
    else if (!is_dispatcher(block) && !continues_predecessor(block))
      add_node(block, calls);
  }
  open_entrances();
  /* The entry comes first, so its ordinary edge precedes those that resume. */
  FOR_ALL_BB_FN(block, cfun) {
    add_edges_from(block);
  }
  indexed.nodes = nodes.data();
  indexed.node_count = nodes.size();
  indexed.edges = edges.data();
  indexed.edge_count = edges.size();
  pi_graph_index(arena, &indexed);
  fill_in_lines();
}

pi_shape source_graph::shape(pi_arena *arena, bool collapse_loops) const {
  const pi_shape result = pi_shape_graph(arena, &indexed, collapse_loops);
  std::vector<std::vector<pi_place>> covered(result.graph.node_count);
  for (uint32_t n = 0; n < nodes.size(); n++)
    std::copy(lines[n].begin(), lines[n].end(), std::back_inserter(covered[result.node_of[n]]));
  for (uint32_t n = 0; n < covered.size(); n++)
    set_lines(arena, result.graph.nodes[n], std::move(covered[n]));

  std::vector<std::string> labels(result.graph.edge_count);
  for (const auto &[e, text] : cases)
    if (result.edge_of[e] != PI_NONE)
      append_case(labels[result.edge_of[e]], text);
  for (uint32_t e = 0; e < edges.size(); e++)
    if (result.edge_of[e] != PI_NONE && result.graph.edges[result.edge_of[e]].kind != edges[e].kind)
      labels[result.edge_of[e]] = "several";
  for (uint32_t e = 0; e < labels.size(); e++)
    if (!labels[e].empty())
      result.graph.edges[e].label = pi_arena_string(arena, labels[e].c_str());
  return result;
}

void source_graph::add_node(basic_block first, const returning_calls &calls) {
  pi_node node = {};
  bool is_first = true;
  lines.emplace_back();
  for (basic_block block = first; block; block = continuation_of(block)) {
    owners[block] = nodes.size();
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
      gimple *statement = gsi_stmt(at);
      if (!is_code(statement))
        continue;
      if (!node.place.line)
        node.place = graph_place(statement);
      if (!node.place.line && is_a<greturn *>(statement))
        node.place = nodes[PI_EXIT_NODE].place;
      add_lines(lines.back(), statement);
      node.calls = std::max<uint8_t>(node.calls, calls.classify(statement));
      node.polls |= polls(statement);
      node.impossible |= is_first && gimple_call_builtin_p(statement, BUILT_IN_UNREACHABLE);
      is_first = false;
    }
  }
  nodes.push_back(node);
  starts.push_back(first);
}

/* A block that the compiler made up goes by the line of the code that leads to it. */
void source_graph::fill_in_lines() {
  for (uint32_t i = 0; i < indexed.node_count; i++) {
    const uint32_t node = indexed.order[i];
    for (uint32_t k = 0; !nodes[node].place.line && k < pi_degree(&indexed.in, node); k++)
      nodes[node].place = nodes[edges[pi_edge_at(&indexed.in, node, k)].from].place;
  }
}

void source_graph::open_entrances() {
  for (uint32_t node = PI_EXIT_NODE + 1; node < nodes.size(); node++) {
    basic_block block = starts[node];
    if (!bb_has_abnormal_pred(block))
      continue;
    const entrance opened = open_entrance(block);
    owners.erase(block);
    for (basic_block part : opened.parts)
      owners[part] = node;
    starts[node] = opened.start;
    /* The abnormal edge leads to the labels, or to the call that returns twice. */
    stand_ins[opened.start == block ? opened.parts.front() : block] = {node, opened.stand_in};
    if (opened.start == block)
      owners[block] = node;
  }
}

void source_graph::add_edges_from(basic_block block) {
  const auto owner = owners.find(block);
  if (owner == owners.end() && !is_dispatcher(block))
    return;
  std::unordered_map<basic_block, uint32_t> edge_to;
  for (unsigned i = 0; i < EDGE_COUNT(block->succs); i++) {
    edge way = EDGE_SUCC(block, i);
    if (is_dispatcher(way->dest))
      continue;
    if (way->flags & EDGE_ABNORMAL) {
      const auto [node, stand_in] = stand_ins.at(way->dest);
      if (is_dispatcher(block))
        add_edge(PI_ENTRY_NODE, node, PI_EDGE_RESUME, stand_in, 0);
      else
        add_edge(owner->second, node, PI_EDGE_GOTO, stand_in, guess_odds(way));
      continue;
    }
    basic_block reached = way->dest;
    while (forwarders.count(reached))
      reached = single_succ(reached);
    const auto target = owners.find(reached);
    if (target == owners.end() || starts[target->second] != reached)
      continue;
    edge_to[way->dest] = edges.size();
    add_edge(owner->second, target->second, kind_of(way), way, guess_odds(way));
  }
  for (const case_label &next : cases_after(block))
    if (edge_to.count(next.target))
      cases.emplace_back(edge_to[next.target], next.text);
}

void source_graph::add_edge(uint32_t from, uint32_t to, pi_edge_kind kind, edge carrier,
                            unsigned odds) {
  pi_edge added = {};
  added.from = from;
  added.to = to;
  added.kind = kind;
  added.odds = odds;
  edges.push_back(added);
  carriers.push_back(carrier);
}

} // namespace papiinstr
