#include "plugin/tail_calls.h"

#include "plugin/frame.h"
#include "plugin/notices.h"
#include "plugin/selection.h"
#include "plugin/tail_position.h"
#include "plugin/trees.h"

namespace papiinstr {
namespace {

/* musttail, or a coroutine's symmetric transfer. */
bool must_jump(gcall *call) {
  return gimple_call_must_tail_p(call) || gimple_call_tail_p(call);
}

/* Null for an indirect call. */
cgraph_node *callee_of(const gcall *call) {
  tree decl = gimple_call_fndecl(call);
  return decl ? cgraph_node::get_create(decl)->function_symbol() : nullptr;
}

void add_if_tail_call(cgraph_node *caller, gcall *call, std::vector<tail_call> &found) {
  if (gimple_call_internal_p(call) || !(flag_optimize_sibling_calls || must_jump(call)))
    return;
  if (needs_notice(call) || !(must_jump(call) || throws_straight_out(call)))
    return;
  const std::vector<gimple *> rest = straight_way_out(call);
  /* GCC turns `return n * f(n - 1)` into a loop too. */
  if (!rest.empty() &&
      (must_jump(call) || callee_of(call) == caller || returns_result_unchanged(call, rest)))
    found.push_back({call, rest});
  else if (is_tested_and_returned(call))
    found.push_back({call, {gimple_build_return(gimple_call_lhs(call))}, true});
}

std::vector<tail_call> all_tail_calls(cgraph_node *function) {
  std::vector<tail_call> found;
  struct function *body = DECL_STRUCT_FUNCTION(function->decl);
  /* A frame that can be jumped back into has to stay. */
  if (body->calls_setjmp || body->has_nonlocal_label)
    return found;
  push_cfun(body);
  for (const cgraph_edge *calls : {function->callees, function->indirect_calls})
    for (; calls; calls = calls->next_callee)
      add_if_tail_call(function, calls->call_stmt, found);
  pop_cfun();
  return found;
}

/* The functions from which every chain of tail calls ends, in this unit or in a system library.
 * They are found from the ends backwards, so whatever can reach a cycle or unknown code is left. */
std::unordered_set<cgraph_node *> chains_that_end(const tail_call_map &tails) {
  std::unordered_map<cgraph_node *, std::vector<cgraph_node *>> callers;
  std::unordered_map<cgraph_node *, size_t> undecided;
  std::vector<cgraph_node *> ready;
  for (const auto &[function, calls] : tails) {
    undecided[function] = calls.size();
    if (calls.empty())
      ready.push_back(function);
    for (const tail_call &tail : calls)
      callers[callee_of(tail.call)].push_back(function);
  }
  for (const auto &[callee, unused] : callers)
    if (callee && !tails.count(callee) &&
        (is_in_system_header(callee->decl) || fndecl_built_in_p(callee->decl)))
      ready.push_back(callee);

  std::unordered_set<cgraph_node *> ending;
  while (!ready.empty()) {
    cgraph_node *function = ready.back();
    ready.pop_back();
    ending.insert(function);
    for (cgraph_node *caller : callers[function])
      if (--undecided[caller] == 0)
        ready.push_back(caller);
  }
  return ending;
}

void dump_decision(cgraph_node *function, const tail_call &tail, bool is_harmless) {
  if (!dump_file)
    return;
  const char *decision = is_harmless            ? "needs no jump, as it is part of no cycle"
                         : must_jump(tail.call) ? "is always a jump"
                                                : "is a jump when deep in a cycle, or not timed";
  fprintf(dump_file, "the tail call on line %d of '%s' %s\n", gimple_lineno(tail.call),
          function->name(), decision);
}

/* The gimplifier's temporaries are SSA names already, so a copy needs its own. */
gimple *copy_with_new_names(gimple *original, std::unordered_map<tree, tree> &renamed) {
  gimple *copy = gimple_copy(original);
  for (unsigned i = 0; i < gimple_num_ops(copy); i++) {
    const auto found = renamed.find(gimple_op(copy, i));
    if (found != renamed.end())
      gimple_set_op(copy, i, found->second);
  }
  tree result = gimple_get_lhs(original);
  if (result && TREE_CODE(result) == SSA_NAME) {
    renamed[result] = temporary(TREE_TYPE(result));
    gimple_set_lhs(copy, renamed[result]);
  }
  return copy;
}

gimple_seq close_and_jump(const tail_call &tail, const std::vector<probe> &open) {
  gimple_seq code = tail.skipped_probes;
  for (const probe &next : open)
    gimple_seq_add_seq(&code, next.leave());
  gimple_seq_set_location(code, gimple_location(tail.call));
  std::unordered_map<tree, tree> renamed;
  gimple_seq_add_stmt(&code, copy_with_new_names(tail.call, renamed));
  for (gimple *statement : tail.rest)
    gimple_seq_add_stmt(&code, copy_with_new_names(statement, renamed));
  return code;
}

/* Appends a test that fails if any of the probes wants to stay open. */
void test_close_first(gimple_seq *code, const tail_call &tail, const std::vector<probe> &open) {
  gimple_seq_add_seq(code, tail.depth_test);
  tree all = tail.is_deep;
  for (const probe &next : open) {
    tree flag = next.wants_to_close_first(code);
    all = all ? compute(code, MIN_EXPR, all, flag) : flag;
  }
  gimple_seq_add_stmt(code, gimple_build_cond(NE_EXPR, all, word(0), NULL_TREE, NULL_TREE));
}

tree is_less(gimple_seq *code, tree left, tree right) {
  tree answer = temporary(boolean_type_node), number = temporary(uint64_type_node);
  gimple_seq_add_stmt(code, gimple_build_assign(answer, LT_EXPR, left, right));
  gimple_seq_add_stmt(code, gimple_build_assign(number, NOP_EXPR, answer));
  return number;
}

} // namespace

tail_call_map find_tail_calls(const std::vector<cgraph_node *> &functions) {
  tail_call_map tails;
  for (cgraph_node *function : functions)
    tails[function] = all_tail_calls(function);
  const std::unordered_set<cgraph_node *> ending = chains_that_end(tails);
  const auto is_harmless = [&](const tail_call &tail) {
    return !must_jump(tail.call) && ending.count(callee_of(tail.call));
  };
  for (cgraph_node *function : functions) {
    std::vector<tail_call> &calls = tails[function];
    for (const tail_call &tail : calls)
      dump_decision(function, tail, is_harmless(tail));
    calls.erase(std::remove_if(calls.begin(), calls.end(), is_harmless), calls.end());
  }
  return tails;
}

/* A counter holds the frame address of the outermost open call from this place, or 0. Unlike a
 * count of open calls, an address that an exception left behind does not add up. */
void add_depth_test(tail_call &tail, counters &all, unsigned site) {
  if (tail.depth_test)
    return;
  constexpr uint64_t deep_bytes = 32 << 10;
  const unsigned outermost = all.allocate(1, site);
  gimple_seq *code = &tail.depth_test;
  tree frame = temporary(uint64_type_node);
  gimple_seq_add_stmt(code, gimple_build_assign(frame, NOP_EXPR, read_frame_address(code)));
  tree before = all.read(code, outermost);
  tree now = compute(code, MAX_EXPR, before, frame);
  all.add(code, word(outermost), compute(code, MINUS_EXPR, now, before));
  tail.is_deep = is_less(code, word(deep_bytes), compute(code, MINUS_EXPR, now, frame));

  code = &tail.after_return;
  tree held = all.read(code, outermost);
  tree kept = compute(code, MULT_EXPR, held, is_less(code, frame, held));
  all.add(code, word(outermost), compute(code, MINUS_EXPR, kept, held));
}

void keep_as_jump(const tail_call &tail, const std::vector<probe> &open) {
  gimple_seq test = nullptr;
  if (must_jump(tail.call) || (open.empty() && !tail.depth_test))
    test = gimple_build_cond(NE_EXPR, word(1), word(0), NULL_TREE, NULL_TREE);
  else
    test_close_first(&test, tail, open);
  gimple *branch = gimple_seq_last_stmt(test);
  if (tail.after_return && !must_jump(tail.call))
    insert_after(tail.call, tail.after_return);
  insert_before(tail.call, test);
  edge stay_open = split_block(gimple_bb(branch), branch);
  stay_open->flags = EDGE_FALSE_VALUE;
  stay_open->probability = profile_probability::uninitialized();

  basic_block jump = new_block(stay_open->src, close_and_jump(tail, open));
  make_edge(stay_open->src, jump, EDGE_TRUE_VALUE);
  make_edge(jump, EXIT_BLOCK_PTR_FOR_FN(cfun), 0);
  gimple_call_set_tail(tail.call, false);
  gimple_call_set_must_tail(tail.call, false);
}

} // namespace papiinstr
