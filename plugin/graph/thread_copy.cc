#include "plugin/graph/thread_copy.h"

#include "plugin/bootstrap.h"
#include "plugin/hook_loads.h"
#include "plugin/machine.h"
#include "plugin/rare_calls.h"
#include "plugin/trees.h"

namespace papiinstr {
namespace {

/* GCC must keep it, and assume that calls change it, though its uses may not exist yet. Its
 * value is not zero, so that it has a place in the executable's data; see make_thread_pointer. */
tree define_thread_local(const char *name, tree value) {
  tree variable = declare_variable(name, TREE_TYPE(value));
  TREE_ADDRESSABLE(variable) = 0;
  DECL_PRESERVE_P(variable) = 1;
  set_decl_tls_model(variable, TLS_MODEL_LOCAL_EXEC);
  define_variable(variable, value);
  return variable;
}

unsigned machine_function(const cgraph_node *function) {
  return DECL_UID((function->inlined_to ? function->inlined_to : function)->decl);
}

/* Null unless the code that a call of `function` reaches is here, and known. */
cgraph_node *known_body(cgraph_node *function) {
  availability available = AVAIL_UNSET;
  function = function->function_symbol(&available);
  const bool is_here = function->inlined_to || !DECL_EXTERNAL(function->decl);
  return available > AVAIL_INTERPOSABLE && is_here ? function : nullptr;
}

/* A leaf neither calls back nor returns to the unit in any other way than by returning. */
bool stays_on_thread(int flags) {
  return flags & (ECF_CONST | ECF_PURE | ECF_LEAF) && !(flags & ECF_RETURNS_TWICE);
}

bool calls_unknown_code(const cgraph_node *function) {
  for (const cgraph_edge *call = function->indirect_calls; call; call = call->next_callee)
    if (!call->call_stmt || !calls_hook(call->call_stmt))
      return true;
  for (const cgraph_edge *call = function->callees; call; call = call->next_callee) {
    const int flags = flags_from_decl_or_type(call->callee->decl);
    const bool can_come_back = !(flags & ECF_NORETURN) || !(flags & ECF_NOTHROW);
    if (can_come_back && !stays_on_thread(flags) && !known_body(call->callee))
      return true;
  }
  return false;
}

std::unordered_set<unsigned> functions_that_reach_unknown_code() {
  std::vector<cgraph_node *> pending;
  std::unordered_map<cgraph_node *, std::vector<cgraph_node *>> callers;
  cgraph_node *function = nullptr;
  FOR_EACH_DEFINED_FUNCTION(function) {
    if (calls_unknown_code(function))
      pending.push_back(function);
    for (const cgraph_edge *call = function->callees; call; call = call->next_callee)
      callers[known_body(call->callee)].push_back(function);
  }
  std::unordered_set<unsigned> reaching;
  while (!pending.empty()) {
    function = pending.back();
    pending.pop_back();
    reaching.insert(machine_function(function));
    for (cgraph_node *caller : std::exchange(callers[function], {}))
      pending.push_back(caller);
  }
  return reaching;
}

/* An exception or a nonlocal goto comes in at the head of the block. */
bool is_landed_in(basic_block block) {
  const gimple_stmt_iterator head = gsi_start_bb(block);
  const auto *label = gsi_end_p(head) ? nullptr : dyn_cast<glabel *>(gsi_stmt(head));
  return bb_has_eh_pred(block) || (label && DECL_NONLOCAL(gimple_label_label(label)));
}

} // namespace

thread_copy::thread_copy(const unit &owner, const counters &all) : owner(owner), all(all) {
  if (!may_use_thread_locals())
    return;
  own_address = define_thread_local("papiinstr.own_counters", address_of(all.variable()));
  lacks_copy = define_thread_local("papiinstr.lacks_copy", build_one_cst(unsigned_char_type_node));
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
  losing = functions_that_reach_unknown_code();
  ipa_ref *use = nullptr;
  for (unsigned i = 0; varpool_node::get(all.variable())->iterate_referring(i, use); i++)
    if (const auto *function = dyn_cast<cgraph_node *>(use->referring))
      counting.insert(machine_function(function));
  if (!inlined || !own_address)
    return;
  cgraph_node *function = nullptr;
  FOR_EACH_DEFINED_FUNCTION(function) {
    if (counting.count(DECL_UID(function->decl)) && callers_vouch_for(function))
      vouched_for.insert(DECL_UID(function->decl));
    for (const cgraph_edge *call = function->callers; call; call = call->next_caller)
      if (call->inline_failed && counting.count(machine_function(call->caller)))
        called_by_counting.insert(DECL_UID(function->decl));
  }
}

/* Not by the survey alone: GCC makes SIMD clones and parallel loops into functions after it. */
bool thread_copy::concerns_function() const {
  bool found = counting.count(DECL_UID(cfun->decl));
  for_each_statement([&](gimple *statement) {
    found = found || all.marker_at(statement) || calls_vouched_function(statement);
  });
  return found;
}

bool thread_copy::calls_vouched_function(const gimple *statement) const {
  tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
  return callee && vouched_for.count(DECL_UID(callee));
}

bool thread_copy::loses_copy(gimple *statement) const {
  const auto *call = dyn_cast<gcall *>(statement);
  if (!call || gimple_call_internal_p(call) || calls_hook(call))
    return false;
  if (gimple_call_builtin_p(call, BUILT_IN_SETJMP_RECEIVER))
    return true;
  if (stays_on_thread(gimple_call_flags(call)))
    return false;
  cgraph_node *callee =
      gimple_call_fndecl(call) ? cgraph_node::get(gimple_call_fndecl(call)) : nullptr;
  callee = callee ? known_body(callee) : nullptr;
  return !callee || losing.count(DECL_UID(callee->decl));
}

bool thread_copy::needs_copy(gimple *statement) const {
  if (const std::optional<marker> found = all.marker_at(statement))
    return found->uses_counter();
  return calls_vouched_function(statement) || (returns_with_copy && is_a<greturn *>(statement));
}

/* Whether the copy is needed at the head of `block`, given whether it is `afterwards`. Adds the
 * calls after which it must be fetched to `losses`. */
bool thread_copy::is_needed_before(basic_block block, bool afterwards,
                                   std::vector<gimple *> *losses) const {
  bool needed = afterwards;
  for (gimple_stmt_iterator at = gsi_last_bb(block); !gsi_end_p(at); gsi_prev(&at)) {
    if (loses_copy(gsi_stmt(at)) && std::exchange(needed, false) && losses)
      losses->push_back(gsi_stmt(at));
    needed |= needs_copy(gsi_stmt(at));
  }
  return needed;
}

/* By the block's index: whether the copy is needed at its end. */
std::vector<bool> thread_copy::blocks_that_need_copy() const {
  std::vector<bool> at_end(last_basic_block_for_fn(cfun));
  std::vector<basic_block> pending;
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, cfun) {
    pending.push_back(block);
  }
  while (!pending.empty()) {
    block = pending.back();
    pending.pop_back();
    if (is_landed_in(block) || !is_needed_before(block, at_end[block->index]))
      continue;
    for (unsigned i = 0; i < EDGE_COUNT(block->preds); i++) {
      basic_block earlier = EDGE_PRED(block, i)->src;
      if (!at_end[earlier->index] && earlier->index != ENTRY_BLOCK)
        pending.push_back(earlier);
      at_end[earlier->index] = true;
    }
  }
  return at_end;
}

void thread_copy::add_fetches() {
  const unsigned self = DECL_UID(cfun->decl);
  looked_up = own_address ? NULL_TREE : create_tmp_reg(ptr_type_node);
  /* Unknown code is often on a rare path, so a fetch there spares the callers theirs. */
  returns_with_copy = !looked_up && called_by_counting.count(self);

  const std::vector<bool> at_end = blocks_that_need_copy();
  std::vector<gimple *> losses, places;
  const auto new_place = [&] { return places.emplace_back(gimple_build_nop()); };
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, cfun) {
    if (is_needed_before(block, at_end[block->index], &losses) && is_landed_in(block)) {
      gimple_stmt_iterator head = gsi_after_labels(block);
      gsi_insert_before(&head, new_place(), GSI_SAME_STMT);
    }
  }
  for (gimple *call : losses)
    if (gimple_call_tail_p(as_a<gcall *>(call)))
      returns_with_copy = false;
    else
      insert_after(call, new_place());
  if (returns_with_copy)
    losing.erase(self);
  const bool on_entry = at_end[ENTRY_BLOCK] && !vouched_for.count(self);
  if (dump_file)
    fprintf(dump_file, "the thread's counters are fetched %sat %zu places after calls\n",
            on_entry ? "on entry and " : "", places.size());
  if (on_entry)
    insert_at_entry(new_place());
  const std::optional<detours> ways =
      looked_up || places.empty() ? std::nullopt : std::make_optional<detours>();
  for (gimple *place : places) {
    const bool may_be_first = on_entry ? place == places.back() : !vouched_for.count(self);
    if (gimple_bb(place) && ways && ways->suit(place))
      fetch_by_detour(*ways, place, may_be_first);
    else if (gimple_bb(place))
      fetch_at(place, may_be_first);
  }
}

tree thread_copy::address(gimple_seq *code) const {
  return load(code, looked_up ? looked_up : own_address);
}

/* Sets `target` to the thread's copy, or failing that to the static array. Returns the former. */
tree thread_copy::ask_runtime(gimple_seq *code, tree target) const {
  tree copy = temporary(ptr_type_node);
  mark_as_rare(owner.call_hook(code, PI_HOOK(thread_counters), copy, {owner.address()}));
  tree exists = temporary(boolean_type_node);
  gimple_seq_add_stmt(code, gimple_build_assign(exists, NE_EXPR, copy, null_pointer_node));
  tree chosen = temporary(ptr_type_node);
  gimple_seq_add_stmt(code, gimple_build_assign(chosen, COND_EXPR, exists, copy,
                                                build_fold_addr_expr(all.variable())));
  gimple_seq_add_stmt(code, gimple_build_assign(target, chosen));
  return copy;
}

void thread_copy::look_up_in_table(gimple *place) const {
  gimple_seq code = nullptr;
  gimple_seq_add_stmt(&code, gimple_build_assign(looked_up, null_pointer_node));
  tree offset = load(&code, owner.field(offsetof(pi_unit, table_offset), sizetype));
  insert_before(place, code);

  code = nullptr;
  tree table = load_from_thread(&code, offset);
  tree index = load(&code, owner.field(offsetof(pi_unit, index), sizetype));
  tree entry = compute(&code, POINTER_PLUS_EXPR, table,
                       compute(&code, MULT_EXPR, index, size_int(sizeof(uint64_t))));
  gimple_seq_add_stmt(&code, gimple_build_assign(looked_up, word_at(entry, 0, ptr_type_node)));
  branch_before(place, compare_with_zero(NE_EXPR, offset), profile_probability::very_likely(),
                code);
}

/* The same as fetch_at. */
void thread_copy::fetch_by_detour(const detours &ways, gimple *place, bool may_be_first) const {
  ways.put_before(
      place,
      {may_be_first ? "cmpq $0, %4\n\tje 2f\n\tcmpb $0, %0\n\tjne" : "cmpb $0, %0\n\tjne",
       "lea %5, %%r11",
       "lea %6, %%r10\n\ttest %%r11, %%r11\n\tcmovz %%r10, %%r11\n\tmov %%r11, %1\n\tsetz %0"},
      {{"=m", lacks_copy}, {"=m", own_address}},
      {{"m", lacks_copy},
       {"m", own_address},
       {"m", owner.field(offsetof(pi_unit, table_offset), sizetype)},
       {"m", owner.field(0, char_type_node)},
       {"m", word_at(build_fold_addr_expr(all.variable()), 0, char_type_node)},
       {"m", owner.field(PI_HOOK(thread_counters), ptr_type_node)}});
}

void thread_copy::fetch_at(gimple *place, bool may_be_first) const {
  gimple_seq rare = nullptr;
  gcond *must_ask = nullptr;
  if (looked_up) {
    look_up_in_table(place);
    ask_runtime(&rare, looked_up);
    must_ask = compare_with_zero(EQ_EXPR, looked_up);
  } else {
    gimple_seq code = nullptr;
    tree offset = owner.field(offsetof(pi_unit, table_offset), sizetype);
    must_ask =
        compare_with_zero(NE_EXPR, may_be_first ? is_zero_or_flagged(&code, offset, lacks_copy)
                                                : load(&code, lacks_copy));
    insert_before(place, code);
    tree copy = ask_runtime(&rare, own_address), is_null = temporary(boolean_type_node);
    gimple_seq_add_stmt(&rare, gimple_build_assign(is_null, EQ_EXPR, copy, null_pointer_node));
    tree flag = converted(&rare, TREE_TYPE(lacks_copy), is_null);
    gimple_seq_add_stmt(&rare, gimple_build_assign(lacks_copy, flag));
  }
  branch_before(place, must_ask, profile_probability::very_unlikely(), rare);
}

} // namespace papiinstr
