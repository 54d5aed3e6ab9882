#include "plugin/graph/lowering.h"

#include "plugin/graph/loops.h"
#include "plugin/graph/path_cache.h"
#include "plugin/graph/thread_copy.h"
#include "plugin/trees.h"

namespace papiinstr {
namespace {

/* Its trees are variables that the symbol table keeps, so they need no roots. */
class lowering {
public:
  lowering(unit defined, counters allocated)
      : owner(std::move(defined)), all(std::move(allocated)), copy(owner, all.variable()) {}

  void survey(bool inlined) {
    copy.survey(inlined);
  }

  bool prepare_loops() {
    if (!copy.has_counters())
      return false;
    all.spell_out_additions(blocks_for_register_counters());
    spelled_out.insert(DECL_UID(cfun->decl));
    store_counters_in_every_round(all.variable());
    guard_counters_in_loops(all.variable());
    return true;
  }

  /* Returns whether the current function changed. */
  bool run() {
    copy.start_function();
    accessed = false;
    if (!spelled_out.erase(DECL_UID(cfun->decl)))
      all.spell_out_additions([](basic_block /*any*/) { return true; });
    expand_cache_lookups(owner);
    move_addresses_out_of_phis();
    basic_block block = nullptr;
    FOR_EACH_BB_FN(block, cfun) {
      rewrite_block(block);
    }
    if (!accessed && !copy.vouches())
      return false;
    free_dominance_info(CDI_DOMINATORS);
    free_dominance_info(CDI_POST_DOMINATORS);
    copy.finish_function();
    return true;
  }

private:
  bool mentions_counters(tree operand) const {
    if (operand && TREE_CODE(operand) == ADDR_EXPR)
      operand = TREE_OPERAND(operand, 0);
    return operand && get_base_address(operand) == all.variable();
  }

  void move_addresses_out_of_phis() const {
    basic_block block = nullptr;
    FOR_EACH_BB_FN(block, cfun) {
      for (gphi_iterator at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at))
        for (unsigned i = 0; i < gimple_phi_num_args(at.phi()); i++) {
          if (!mentions_counters(gimple_phi_arg_def(at.phi(), i)))
            continue;
          gimple_seq code = nullptr;
          SET_PHI_ARG_DEF(at.phi(), i, load(&code, gimple_phi_arg_def(at.phi(), i)));
          gsi_insert_seq_on_edge(gimple_phi_arg_edge(at.phi(), i), code);
        }
    }
    gsi_commit_edge_inserts();
  }

  /* Returns `operand`, which mentions the array, in terms of `base`. */
  tree rebased(tree operand, tree base, gimple_seq *code) const {
    operand = unshare_expr(operand);
    const bool is_address = TREE_CODE(operand) == ADDR_EXPR;
    /* Or the load, the add and the store would not become one instruction. */
    TREE_THIS_VOLATILE(operand) = TREE_SIDE_EFFECTS(operand) = 0;
    tree *inner = is_address ? &TREE_OPERAND(operand, 0) : &operand;
    while (handled_component_p(*inner))
      inner = &TREE_OPERAND(*inner, 0);
    tree type = TREE_TYPE(all.variable());
    if (*inner == all.variable())
      *inner = build2(MEM_REF, type, base, build_int_cst(build_pointer_type(TREE_TYPE(type)), 0));
    else
      TREE_OPERAND(*inner, 0) = base;
    if (!is_address)
      return operand;
    recompute_tree_invariant_for_addr_expr(operand);
    return load(code, operand);
  }

  /* `base` is the copy's address, if the block has it already. */
  void rewrite(gimple *statement, tree &base) {
    gimple_seq code = nullptr;
    bool changed = false;
    for (unsigned i = 0; i < gimple_num_ops(statement); i++) {
      if (!mentions_counters(gimple_op(statement, i)))
        continue;
      if (!base)
        base = copy.address(&code);
      gimple_set_op(statement, i, rebased(gimple_op(statement, i), base, &code));
      changed = true;
    }
    if (!changed)
      return;
    if (gimple_assign_single_p(statement))
      gimple_assign_set_rhs_code(statement, TREE_CODE(gimple_assign_rhs1(statement)));
    insert_before(statement, code);
    update_stmt(statement);
    /* Or the scheduler could move a load that throws ahead of the count. */
    if (cfun->can_throw_non_call_exceptions && gimple_store_p(statement))
      insert_after(statement, memory_barrier());
    accessed = true;
  }

  void rewrite_block(basic_block block) {
    tree base = NULL_TREE;
    for (gimple_stmt_iterator at = gsi_start_nondebug_bb(block); !gsi_end_p(at);
         gsi_next_nondebug(&at)) {
      rewrite(gsi_stmt(at), base);
      if (is_gimple_call(gsi_stmt(at)))
        base = NULL_TREE;
    }
  }

  const unit owner;
  const counters all;
  thread_copy copy;
  std::unordered_set<unsigned> spelled_out; /* DECL_UIDs */
  bool accessed = false;
};

std::optional<lowering> pending;

/* Runs `step` on each function, if the unit has counters that are not lowered yet. */
class counter_pass : public gimple_opt_pass {
public:
  counter_pass(const char *name, bool (*step)())
      : gimple_opt_pass(
            {GIMPLE_PASS, name, OPTGROUP_NONE, TV_NONE, PROP_cfg | PROP_ssa, 0, 0, 0, 0}, g),
        step(step) {}

  bool gate(function * /*body*/) override {
    return pending.has_value();
  }

  unsigned execute(function *body) override {
    if (!step())
      return 0;
    mark_virtual_operands_for_renaming(body);
    return TODO_update_ssa;
  }

private:
  bool (*step)();
};

} // namespace

void hand_over_counters(const unit &owner, const counters &all,
                        const std::vector<cgraph_node *> &functions) {
  if (!all.variable())
    return;
  if (!lowers_counters_early()) {
    pending.emplace(owner, all);
    return;
  }
  lowering now(owner, all);
  now.survey(false);
  for (cgraph_node *function : functions) {
    push_cfun(DECL_STRUCT_FUNCTION(function->decl));
    guard_counters_in_loops(all.variable());
    if (now.run())
      cgraph_edge::rebuild_edges();
    pop_cfun();
  }
}

void survey_counters(void * /*event*/, void * /*data*/) {
  if (pending)
    pending->survey(true);
}

opt_pass *make_loop_pass() {
  return new counter_pass("papiinstr-loops", [] { return pending->prepare_loops(); });
}

opt_pass *make_lowering_pass() {
  return new counter_pass("papiinstr-counters", [] { return pending->run(); });
}

} // namespace papiinstr
