#include "plugin/brevity.h"

#include "plugin/selection.h"

namespace papiinstr {
namespace {

/* Nothing is optimized yet, so steps overstate. A load from memory takes up to 150 ns. */
constexpr unsigned most_steps = 400, longest_chain = 20;
constexpr unsigned library_steps = 16, wide_math_steps = 100, bytes_a_step = 4;

constexpr call_cost unknown_code = {0, 0, "calls code that is not known here"};

/* Null if the program may run some other code. */
cgraph_node *body_of(tree callee) {
  cgraph_node *function = cgraph_node::get(callee);
  const bool may_be_replaced =
      !DECL_COMDAT(callee) && !DECL_DECLARED_INLINE_P(callee) &&
      (DECL_WEAK(callee) || (flag_semantic_interposition && !targetm.binds_local_p(callee)));
  if (!function || may_be_replaced || lookup_attribute("ifunc", DECL_ATTRIBUTES(callee)))
    return nullptr;
  function = function->ultimate_alias_target();
  return function->has_gimple_body_p() && gimple_has_body_p(function->decl) ? function : nullptr;
}

call_cost copying(tree bytes) {
  if (!bytes || !tree_fits_uhwi_p(bytes) || tree_to_uhwi(bytes) > most_steps * bytes_a_step)
    return {0, 0, "may copy much memory"};
  return {static_cast<unsigned>(tree_to_uhwi(bytes)) / bytes_a_step};
}

bool has_argument(const gcall *call, bool (*fits)(tree type)) {
  for (unsigned i = 0; i < gimple_call_num_args(call); i++)
    if (fits(TREE_TYPE(gimple_call_arg(call, i))))
      return true;
  return false;
}

call_cost cost_of_builtin(const gcall *call) {
  const built_in_function code = DECL_FUNCTION_CODE(gimple_call_fndecl(call));
  switch (code) {
  case BUILT_IN_MEMCPY:
  case BUILT_IN_MEMCPY_CHK:
  case BUILT_IN_MEMMOVE:
  case BUILT_IN_MEMMOVE_CHK:
  case BUILT_IN_MEMSET:
  case BUILT_IN_MEMSET_CHK:
  case BUILT_IN_MEMCMP: {
    call_cost copy = copying(gimple_call_arg(call, 2));
    copy.may_fault = true;
    return copy;
  }
    /* clang-format off */
  /* These loop for as long as their arguments are large. */
  CASE_FLT_FN(BUILT_IN_JN): CASE_FLT_FN(BUILT_IN_YN): CASE_FLT_FN(BUILT_IN_FMOD):
  CASE_FLT_FN(BUILT_IN_DREM): CASE_FLT_FN(BUILT_IN_REMAINDER): CASE_FLT_FN(BUILT_IN_REMQUO): /* clang-format on */
          return unknown_code;
  default:
    break;
  }
  if (is_inexpensive_builtin(gimple_call_fndecl(call)))
    return {1};
  if (code >= BUILT_IN_SYNC_FETCH_AND_ADD_N && code <= BUILT_IN_ATOMIC_SIGNAL_FENCE)
    return {library_steps, 1, nullptr, 0, true};
  const bool is_math = (gimple_call_flags(call) & ECF_LEAF) && gimple_call_num_args(call) &&
                       FLOAT_TYPE_P(TREE_TYPE(gimple_call_arg(call, 0)));
  if (!is_math && !(gimple_call_flags(call) & ECF_CONST))
    return unknown_code;
  const auto is_wide = [](tree type) { return FLOAT_TYPE_P(type) && int_size_in_bytes(type) > 8; };
  return {has_argument(call, is_wide) ? wide_math_steps : library_steps};
}

/* For a callee that has no body here. */
call_cost cost_of_library_call(const gcall *call, tree callee) {
  const bool is_const = gimple_call_flags(call) & ECF_CONST;
  if (gimple_call_builtin_p(call, BUILT_IN_NORMAL))
    return cost_of_builtin(call);
  /* One instruction. The others include those that wait. */
  if (fndecl_built_in_p(callee, BUILT_IN_MD) &&
      (is_const || has_argument(call, [](tree type) { return VECTOR_TYPE_P(type); })))
    return {2};
  /* errno and the tables of <ctype.h>. */
  if (is_const && !gimple_call_num_args(call) && is_in_system_header(callee))
    return {library_steps};
  return unknown_code;
}

/* Or has no calls in this file, in which alone it could be. */
bool is_never_inlined(cgraph_node *function) {
  tree decl = function->decl;
  return lookup_attribute("noinline", DECL_ATTRIBUTES(decl)) ||
         (TREE_PUBLIC(decl) && !function->callers && !function->address_taken &&
          !function->has_aliases_p() && !DECL_COMDAT(decl) && !DECL_EXTERNAL(decl) &&
          !DECL_VIRTUAL_P(decl) && !flag_generate_lto);
}

/* Goes through one function, each block after those that lead to it. */
class estimator {
public:
  estimator(brevity &others, function *body)
      : others(others), body(body), steps_after(last_basic_block_for_fn(body), unseen) {}

  call_cost run() {
    std::vector<int> order(n_basic_blocks_for_fn(body));
    order.resize(pre_and_rev_post_order_compute_fn(body, nullptr, order.data(), false));
    const std::vector<bool> returns = others.blocks_that_return(body);
    if (!returns[ENTRY_BLOCK])
      return {0, 0, "does not return"};
    for (size_t i = 0; i < order.size() && !total.why_long; i++)
      visit(BASIC_BLOCK_FOR_FN(body, order[i]), returns[order[i]]);
    return total;
  }

private:
  static constexpr unsigned unseen = ~0U;

  void visit(basic_block block, bool returns) {
    unsigned steps = 0;
    for (unsigned i = 0; i < EDGE_COUNT(block->preds); i++)
      if (const unsigned before = steps_after[EDGE_PRED(block, i)->src->index]; before != unseen)
        steps = std::max(steps, before);
    for (gimple_stmt_iterator at = gsi_start_bb(block); returns && !gsi_end_p(at); gsi_next(&at))
      if (!is_gimple_debug(gsi_stmt(at)) && !gimple_clobber_p(gsi_stmt(at)) && !total.why_long)
        steps += visit(gsi_stmt(at));
    steps_after[block->index] = steps;
    total.steps = std::max(total.steps, steps);
    for (unsigned i = 0; i < EDGE_COUNT(block->succs); i++)
      if (steps_after[EDGE_SUCC(block, i)->dest->index] != unseen)
        give_up("has a loop");
    if (total.steps > most_steps)
      give_up("is too large");
    if (total.chain > longest_chain)
      give_up("follows too many pointers");
  }

  /* Returns its steps. */
  unsigned visit(gimple *statement) {
    call_cost cost = own_cost(statement);
    give_up(cost.why_long);
    total.may_fault |= cost.may_fault;
    for (unsigned i = 0; i < gimple_num_ops(statement); i++)
      total.may_fault |= has_varying_address(gimple_op(statement, i));
    unsigned chain = 0;
    for (unsigned i = gimple_has_lhs(statement); i < gimple_num_ops(statement); i++)
      chain = std::max(chain, chain_of(gimple_op(statement, i)));
    tree target = gimple_get_lhs(statement);
    for (unsigned i = 0; i < gimple_num_ops(statement); i++)
      if (tree value = gimple_op(statement, i); value && is_aggregate(value)) {
        const call_cost copy = copying(TYPE_SIZE_UNIT(TREE_TYPE(value)));
        give_up(copy.why_long);
        cost.steps += copy.steps;
      }
    if (cost.chain)
      chain = std::max(chain, total.stored_chain);
    if (cost.stored_chain)
      total.stored_chain = chain + cost.stored_chain;
    chain += cost.chain;
    if (target && is_in_memory(target))
      total.stored_chain = std::max(total.stored_chain, may_be_address(target) ? chain : 0);
    else if (target)
      chains[get_base_address(target)] = std::max(chains[get_base_address(target)], chain);
    total.chain = std::max(total.chain, chain);
    return cost.steps;
  }

  call_cost own_cost(gimple *statement) const {
    if (const auto *code = dyn_cast<gasm *>(statement))
      return {0, 0, *gimple_asm_string(code) ? "has an asm statement" : nullptr};
    const auto *call = dyn_cast<gcall *>(statement);
    if (is_a<greturn *>(statement))
      return {};
    if (!call)
      return {static_cast<unsigned>(estimate_num_insns(statement, &eni_time_weights))};
    if (gimple_call_internal_p(call))
      return {1};
    tree callee = gimple_call_fndecl(call);
    if (!callee)
      return {0, 0, "calls through a pointer"};
    cgraph_node *function = body_of(callee);
    if (!function)
      return cost_of_library_call(call, callee);
    const call_cost &cost = others.cost_of(function);
    /* The standard library's wrappers nest ten deep, and melt away. */
    return {cost.steps + !is_in_system_header(callee), cost.chain,
            cost.why_long ? "calls itself, or a function that may take long" : nullptr,
            cost.stored_chain, cost.may_fault};
  }

  static bool is_aggregate(tree value) {
    return (DECL_P(value) || REFERENCE_CLASS_P(value) || TREE_CODE(value) == WITH_SIZE_EXPR) &&
           AGGREGATE_TYPE_P(TREE_TYPE(value));
  }

  static bool may_be_address(tree value) {
    return !FLOAT_TYPE_P(TREE_TYPE(value));
  }

  /* Other than in the function's own frame. */
  static bool is_in_memory(tree value) {
    tree base = get_base_address(value);
    return base && (TREE_CODE(base) == MEM_REF || (VAR_P(base) && is_global_var(base)));
  }

  static bool has_varying_address(tree value) {
    poly_int64 offset = 0;
    return value && REFERENCE_CLASS_P(value) && is_in_memory(value) &&
           (TREE_CODE(get_base_address(value)) == MEM_REF ||
            !get_addr_base_and_unit_offset(value, &offset));
  }

  /* How many loads, one after the other, it takes to have `value`. */
  unsigned chain_of(tree value) {
    if (!value)
      return 0;
    unsigned chain = chains.count(value) ? chains[value] : 0;
    const bool is_address = TREE_CODE(value) == ADDR_EXPR;
    for (tree part = is_address ? TREE_OPERAND(value, 0) : value; REFERENCE_CLASS_P(part);
         part = TREE_OPERAND(part, 0))
      for (int i = 0; i < TREE_OPERAND_LENGTH(part); i++)
        if (const auto found = chains.find(TREE_OPERAND(part, i)); found != chains.end())
          chain = std::max(chain, found->second);
    if (is_address || !is_in_memory(value))
      return chain;
    return std::max(chain, total.stored_chain) + may_be_address(value);
  }

  void give_up(const char *why) {
    if (!total.why_long)
      total.why_long = why;
  }

  brevity &others;
  function *body;
  call_cost total;
  std::vector<unsigned> steps_after;         /* by the block's index */
  std::unordered_map<tree, unsigned> chains; /* by local variable */
};

} // namespace

/* Few programs mark every function that ends in a longjmp or a throw as noreturn. */
bool brevity::can_return(tree callee) {
  cgraph_node *function = callee ? body_of(callee) : nullptr;
  if (!function)
    return true;
  const auto [entry, added] = returning.try_emplace(function, true);
  bool &returns = entry->second;
  if (added)
    returns = blocks_that_return(DECL_STRUCT_FUNCTION(function->decl))[ENTRY_BLOCK];
  return returns;
}

bool brevity::can_be_passed(basic_block block) {
  for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
    if (is_gimple_call(gsi_stmt(at)) && !can_return(gimple_call_fndecl(gsi_stmt(at))))
      return false;
  return true;
}

std::vector<bool> brevity::blocks_that_return(function *body) {
  std::vector<bool> returns(last_basic_block_for_fn(body));
  std::vector<basic_block> pending = {EXIT_BLOCK_PTR_FOR_FN(body)};
  while (!pending.empty()) {
    basic_block block = pending.back();
    pending.pop_back();
    for (unsigned i = 0; i < EDGE_COUNT(block->preds); i++) {
      edge way = EDGE_PRED(block, i);
      if (!returns[way->src->index] && ((way->flags & EDGE_COMPLEX) || can_be_passed(way->src))) {
        returns[way->src->index] = true;
        pending.push_back(way->src);
      }
    }
  }
  return returns;
}

const call_cost &brevity::cost_of(cgraph_node *function) {
  /* This stands while the function is being read, for those that call it back. */
  const auto [entry, added] = known.try_emplace(function, call_cost{0, 0, "calls itself"});
  call_cost &cost = entry->second;
  if (!added)
    return cost;
  cost = estimator(*this, DECL_STRUCT_FUNCTION(function->decl)).run();
  if (!cost.why_long && cost.may_fault && is_never_inlined(function))
    cost.why_long = "is not inlined, and may have page faults";
  return cost;
}

} // namespace papiinstr
