#include "plugin/parts/loop_nest.h"

#include "plugin/parts/loop_keywords.h"
#include "plugin/sources.h"

namespace papiinstr {
namespace {

/* GCC unrolls such loops whole, and may then vectorize the loop around them. */
constexpr unsigned most_brief_rounds = 16;

std::vector<gimple *> statements_of(basic_block block) {
  std::vector<gimple *> found;
  for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
    if (!is_gimple_debug(gsi_stmt(at)) && !is_a<glabel *>(gsi_stmt(at)))
      found.push_back(gsi_stmt(at));
  return found;
}

std::vector<edge> edges_into(const class loop *cycle, bool from_inside) {
  std::vector<edge> found;
  for (edge way : cycle->header->preds)
    if (flow_bb_inside_loop_p(cycle, way->src) == from_inside)
      found.push_back(way);
  return found;
}

class loop_reader {
public:
  explicit loop_reader(const class loop *cycle) : cycle(cycle) {
    const std::unique_ptr<basic_block[], decltype(&free)> blocks(get_loop_body(cycle), free);
    result.entries = edges_into(cycle, false);
    for (unsigned i = 0; i < cycle->num_nodes; i++) {
      for (edge way : blocks[i]->succs)
        if (!flow_bb_inside_loop_p(cycle, way->dest))
          result.exits.push_back(way);
      for (gimple *statement : statements_of(blocks[i]))
        statements.push_back(statement);
    }
    for (gimple *statement : statements)
      if (is_gimple_call(statement) && stmt_can_throw_external(cfun, statement))
        result.throwing_calls.push_back(as_a<gcall *>(statement));
  }

  source_loop read(const openmp_loop *construct) {
    if (construct) {
      result.location = construct->location;
      result.round = construct->round;
    } else {
      result.location = first_location();
      find_rounds();
      result.is_brief = is_brief();
    }
    return result;
  }

private:
  /* The jumps that a front end makes for a loop have the location of its keyword. */
  location_t first_location() const {
    location_t first = UNKNOWN_LOCATION;
    const auto consider = [&](location_t next) {
      const place at = place_of(next), known = place_of(first);
      if (at.line && (!known.line || (at.path == known.path && at.line < known.line)))
        first = next;
    };
    for (edge way : edges_into(cycle, true))
      consider(way->goto_locus);
    for (edge way : result.exits)
      if (!(way->flags & EDGE_COMPLEX))
        consider(gimple_location(gsi_stmt(gsi_last_nondebug_bb(way->src))));
    for (gimple *statement : statements_of(cycle->header))
      consider(gimple_location(statement));
    consider(keyword_of(cycle->header));
    return first;
  }

  /* gfortran puts the test of a loop first, at the line of the jump back. */
  edge way_past_fortran_test() const {
    basic_block header = cycle->header;
    gimple *test = gsi_stmt(gsi_last_nondebug_bb(header));
    if (!lang_GNU_Fortran() || !test || !is_a<gcond *>(test))
      return nullptr;
    edge stay = EDGE_SUCC(header, !flow_bb_inside_loop_p(cycle, EDGE_SUCC(header, 0)->dest));
    const bool is_last =
        stay->dest == header || (statements_of(stay->dest).empty() && single_succ_p(stay->dest) &&
                                 single_succ(stay->dest) == header);
    const bool is_loops_own =
        place_of(gimple_location(test)).line == place_of(result.location).line;
    return loop_exits_from_bb_p(const_cast<class loop *>(cycle), header) && is_loops_own && !is_last
               ? stay
               : nullptr;
  }

  /* C and C++ put the body first in every kind of loop, and jump to a test that comes before it. */
  void find_rounds() {
    if (edge stay = way_past_fortran_test()) {
      result.round_edges = {stay};
      return;
    }
    gimple *first = nullptr;
    for (gimple *statement : statements)
      if (gimple_uid(statement) && (!first || gimple_uid(statement) < gimple_uid(first)))
        first = statement;
    result.round = first ? gimple_bb(first) : cycle->header;
    if (result.round->loop_father == cycle)
      return;
    const class loop *inner = superloop_at_depth(result.round->loop_father, loop_depth(cycle) + 1);
    result.round_edges = edges_into(inner, false);
    result.round = nullptr;
  }

  /* The one statement of the loop that sets `variable`; null if there is none, or several. */
  gassign *only_assignment(tree variable) const {
    std::vector<gimple *> found;
    for (gimple *statement : statements)
      if (gimple_get_lhs(statement) == variable)
        found.push_back(statement);
    return found.size() == 1 ? dyn_cast<gassign *>(found[0]) : nullptr;
  }

  tree value_on_entry(tree variable) const {
    tree value = NULL_TREE;
    for (gimple *statement : statements_of(result.entries[0]->src))
      if (gimple_get_lhs(statement) == variable)
        value = gimple_assign_single_p(statement) ? gimple_assign_rhs1(statement) : NULL_TREE;
    return value;
  }

  bool is_brief() const {
    const auto calls = [](gimple *statement) {
      return is_a<gasm *>(statement) ||
             (is_gimple_call(statement) && !gimple_call_internal_p(statement) &&
              !gimple_inexpensive_call_p(as_a<gcall *>(statement)));
    };
    gimple *test = gsi_stmt(gsi_last_nondebug_bb(cycle->header));
    if (cycle->inner || result.entries.size() != 1 || !test || !is_a<gcond *>(test) ||
        !loop_exits_from_bb_p(const_cast<class loop *>(cycle), cycle->header) ||
        std::any_of(statements.begin(), statements.end(), calls))
      return false;
    tree index = gimple_cond_lhs(test), limit = gimple_cond_rhs(test);
    if (const gassign *outcome = only_assignment(index);
        outcome && TREE_CODE_CLASS(gimple_assign_rhs_code(outcome)) == tcc_comparison) {
      index = gimple_assign_rhs1(outcome);
      limit = gimple_assign_rhs2(outcome);
    }
    const gassign *step = only_assignment(index);
    tree start = value_on_entry(index);
    return step && gimple_assign_rhs_code(step) == PLUS_EXPR && gimple_assign_rhs1(step) == index &&
           TREE_CODE(gimple_assign_rhs2(step)) == INTEGER_CST && start &&
           TREE_CODE(start) == INTEGER_CST && TREE_CODE(limit) == INTEGER_CST &&
           dominated_by_p(CDI_DOMINATORS, edges_into(cycle, true)[0]->src, gimple_bb(step)) &&
           wi::leu_p(wi::abs(wi::to_widest(limit) - wi::to_widest(start)), most_brief_rounds);
  }

  const class loop *cycle;
  std::vector<gimple *> statements;
  source_loop result;
};

bool can_hold_probes(const source_loop &found) {
  const auto is_abnormal = [](edge way) { return way->flags & EDGE_ABNORMAL; };
  for (const std::vector<edge> *ways : {&found.entries, &found.exits, &found.round_edges})
    if (std::any_of(ways->begin(), ways->end(), is_abnormal))
      return false;
  return place_of(found.location).line != 0;
}

class nest_reader {
public:
  explicit nest_reader(const std::vector<openmp_loop> &constructs) : constructs(constructs) {}

  void read_inside(const class loop *outer, unsigned depth, unsigned outer_line) {
    for (const class loop *cycle = outer->inner; depth && cycle; cycle = cycle->next) {
      const openmp_loop *construct = construct_of(cycle);
      const source_loop next = loop_reader(cycle).read(construct);
      const unsigned line = place_of(next.location).line;
      const bool has_row =
          can_hold_probes(next) && line != outer_line && (construct || !is_made_for_openmp(next));
      if (has_row)
        found.push_back(next);
      if (!construct || !construct->is_simd)
        read_inside(construct ? construct->round->loop_father : cycle, depth - has_row,
                    has_row ? line : outer_line);
    }
  }

  std::vector<source_loop> found;

private:
  /* An atomic update retries, and a clause may copy or reduce an array. */
  bool is_made_for_openmp(const source_loop &next) const {
    const auto is_expanded = [](edge way) {
      const gimple *test = gsi_stmt(gsi_last_nondebug_bb(way->src));
      return test && !gimple_uid(test);
    };
    const auto has_same_line = [&](const openmp_loop &construct) {
      return place_of(construct.location).line == place_of(next.location).line;
    };
    return (next.exits.size() == 1 && is_expanded(next.exits[0])) ||
           std::any_of(constructs.begin(), constructs.end(), has_same_line);
  }

  /* GCC makes up to three loops of a construct: over its chunks, its lanes and its rounds. */
  const openmp_loop *construct_of(const class loop *cycle) const {
    for (const openmp_loop &next : constructs)
      if (flow_bb_inside_loop_p(cycle, next.round) && !flow_bb_inside_loop_p(cycle, next.end))
        return &next;
    return nullptr;
  }

  const std::vector<openmp_loop> &constructs;
};

} // namespace

std::vector<source_loop> find_loops(unsigned depth, const std::vector<openmp_loop> &constructs) {
  calculate_dominance_info(CDI_DOMINATORS);
  fix_loop_structure(nullptr);
  nest_reader reader(constructs);
  reader.read_inside(current_loops->tree_root, depth, 0);
  free_dominance_info(CDI_DOMINATORS);
  return reader.found;
}

} // namespace papiinstr
