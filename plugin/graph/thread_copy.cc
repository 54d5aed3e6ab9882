#include "plugin/graph/thread_copy.h"

#include "plugin/notices.h"
#include "plugin/trees.h"

namespace papiinstr {
namespace {

/* GCC must keep it, and assume that calls change it, though its uses may not exist yet. */
tree define_thread_local(const char *name, tree value) {
  tree variable = declare_variable(name, ptr_type_node);
  TREE_ADDRESSABLE(variable) = 0;
  DECL_PRESERVE_P(variable) = 1;
  set_decl_tls_model(variable, TLS_MODEL_LOCAL_EXEC);
  define_variable(variable, value);
  return variable;
}

unsigned machine_function(const cgraph_node *function) {
  return DECL_UID((function->inlined_to ? function->inlined_to : function)->decl);
}

std::unordered_set<unsigned> functions_reached_by_resolvers() {
  std::vector<cgraph_node *> pending;
  cgraph_node *function = nullptr;
  FOR_EACH_DEFINED_FUNCTION(function) {
    if (function->ifunc_resolver && function->alias && function->analyzed)
      pending.push_back(function->get_alias_target());
  }
  std::unordered_set<cgraph_node *> seen;
  std::unordered_set<unsigned> reached;
  while (!pending.empty()) {
    function = pending.back()->ultimate_alias_target();
    pending.pop_back();
    if (!seen.insert(function).second)
      continue;
    reached.insert(machine_function(function));
    for (const cgraph_edge *call = function->callees; call; call = call->next_callee)
      pending.push_back(call->callee);
  }
  return reached;
}

/* Calls after which the function may be on another thread, or may have lost its registers. */
std::vector<gcall *> calls_that_switch() {
  std::vector<gcall *> calls = calls_in_current_function();
  calls.erase(std::remove_if(calls.begin(), calls.end(), std::not_fn(switches_context)),
              calls.end());
  return calls;
}

void spill_around(basic_block block, tree value) {
  basic_block join = single_succ(block);
  tree merged = duplicate_ssa_name(value, nullptr);
  gphi *merge = create_phi_node(merged, join);
  /* Not replace_uses_by: it also folds, and nothing would clean up after that. */
  gimple *user = nullptr;
  imm_use_iterator users;
  FOR_EACH_IMM_USE_STMT(user, users, value) {
    use_operand_p use = nullptr;
    FOR_EACH_IMM_USE_ON_STMT(use, users) {
      SET_USE(use, merged);
    }
  }

  tree slot = volatile_local(TREE_TYPE(value));
  insert_before(gsi_stmt(gsi_start_bb(block)), gimple_build_assign(slot, value));
  gimple_seq code = nullptr;
  tree restored = load(&code, slot);
  insert_after(gsi_stmt(gsi_last_bb(block)), code);
  for (unsigned i = 0; i < EDGE_COUNT(join->preds); i++)
    add_phi_arg(merge, EDGE_PRED(join, i)->src == block ? restored : value, EDGE_PRED(join, i),
                UNKNOWN_LOCATION);
}

/* Keeps the parameters in memory during the rare call in `block`. The register allocator would
 * keep them in saved registers, and every call of the function would pay for saving those. */
void spill_parameters_around(basic_block block) {
  for (tree parameter = DECL_ARGUMENTS(cfun->decl); parameter; parameter = DECL_CHAIN(parameter)) {
    tree value = is_gimple_reg(parameter) ? ssa_default_def(cfun, parameter) : NULL_TREE;
    if (value && !has_zero_uses(value) && !SSA_NAME_OCCURS_IN_ABNORMAL_PHI(value))
      spill_around(block, value);
  }
}

gcond *test_for_null(tree_code comparison, tree value) {
  return gimple_build_cond(comparison, value, build_zero_cst(TREE_TYPE(value)), NULL_TREE,
                           NULL_TREE);
}

} // namespace

thread_copy::thread_copy(const unit &owner, tree array) : owner(owner), array(array) {
  if (flag_shlib)
    return;
  own_address = define_thread_local("papiinstr.own_counters", address_of(array));
  is_attached = define_thread_local("papiinstr.attached", NULL_TREE);
}

bool thread_copy::callers_vouch_for(cgraph_node *function) const {
  if (!function->local || !function->callers || function->has_aliases_p() || function->inlined_to)
    return false;
  for (const cgraph_edge *call = function->callers; call; call = call->next_caller)
    if (!counting.count(machine_function(call->caller)))
      return false;
  return true;
}

void thread_copy::survey(bool inlined) {
  in_resolvers = functions_reached_by_resolvers();
  ipa_ref *use = nullptr;
  for (unsigned i = 0; varpool_node::get(array)->iterate_referring(i, use); i++)
    if (const auto *function = dyn_cast<cgraph_node *>(use->referring))
      counting.insert(machine_function(function));
  if (!inlined || flag_shlib)
    return;
  cgraph_node *function = nullptr;
  FOR_EACH_DEFINED_FUNCTION(function) {
    if (!counting.count(DECL_UID(function->decl)) || !callers_vouch_for(function))
      continue;
    vouched_for.insert(DECL_UID(function->decl));
    for (const cgraph_edge *call = function->callers; call; call = call->next_caller)
      vouching.insert(machine_function(call->caller));
  }
}

bool thread_copy::has_counters() const {
  return counting.count(DECL_UID(cfun->decl));
}

bool thread_copy::vouches() const {
  return vouching.count(DECL_UID(cfun->decl));
}

void thread_copy::start_function() {
  const bool uses_table = flag_shlib || in_resolvers.count(DECL_UID(cfun->decl));
  looked_up = uses_table ? create_tmp_reg(ptr_type_node) : NULL_TREE;
}

tree thread_copy::address(gimple_seq *code) const {
  return load(code, looked_up ? looked_up : own_address);
}

/* Sets `target` to the thread's copy, or failing that to the static array. Returns the former. */
tree thread_copy::ask_runtime(gimple_seq *code, tree target) const {
  tree copy = temporary(ptr_type_node);
  owner.call_hook(code, PI_HOOK(thread_counters), copy, {owner.address()});
  tree exists = temporary(boolean_type_node);
  gimple_seq_add_stmt(code, gimple_build_assign(exists, NE_EXPR, copy, null_pointer_node));
  tree chosen = temporary(ptr_type_node);
  gimple_seq_add_stmt(
      code, gimple_build_assign(chosen, COND_EXPR, exists, copy, build_fold_addr_expr(array)));
  gimple_seq_add_stmt(code, gimple_build_assign(target, chosen));
  return copy;
}

void thread_copy::look_up_in_table(gimple *marker) const {
  gimple_seq code = nullptr;
  gimple_seq_add_stmt(&code, gimple_build_assign(looked_up, null_pointer_node));
  tree offset = load(&code, owner.field(offsetof(pi_unit, table_offset), sizetype));
  insert_before(marker, code);

  code = nullptr;
  tree thread = call_builtin(&code, "__builtin_papiinstr_thread", BUILT_IN_THREAD_POINTER);
  tree table =
      load(&code, word_at(compute(&code, POINTER_PLUS_EXPR, thread, offset), 0, ptr_type_node));
  tree index = load(&code, owner.field(offsetof(pi_unit, index), sizetype));
  tree entry = compute(&code, POINTER_PLUS_EXPR, table,
                       compute(&code, MULT_EXPR, index, size_int(sizeof(uint64_t))));
  gimple_seq_add_stmt(&code, gimple_build_assign(looked_up, word_at(entry, 0, ptr_type_node)));
  branch_before(marker, test_for_null(NE_EXPR, offset), profile_probability::very_likely(), code);
}

/* Returns the block that asks the runtime. */
basic_block thread_copy::fetch_at(gimple *marker) const {
  gimple_seq rare = nullptr;
  tree found = looked_up;
  if (looked_up) {
    look_up_in_table(marker);
    ask_runtime(&rare, looked_up);
  } else {
    gimple_seq code = nullptr;
    found = load(&code, is_attached);
    insert_before(marker, code);
    tree copy = ask_runtime(&rare, own_address);
    gimple_seq_add_stmt(&rare, gimple_build_assign(is_attached, copy));
  }
  return branch_before(marker, test_for_null(EQ_EXPR, found), profile_probability::very_unlikely(),
                       rare);
}

void thread_copy::finish_function() const {
  for (gcall *call : calls_that_switch()) {
    gimple *marker = gimple_build_nop();
    if (!gimple_call_tail_p(call))
      insert_after(call, marker);
    if (gimple_bb(marker))
      fetch_at(marker);
  }
  if (looked_up || !vouched_for.count(DECL_UID(cfun->decl))) {
    gimple *marker = gimple_build_nop();
    insert_at_entry(marker);
    basic_block rare = fetch_at(marker);
    if (optimize && gimple_in_ssa_p(cfun) && !cfun->calls_setjmp)
      spill_parameters_around(rare);
  }
}

} // namespace papiinstr
