#include "plugin/constants.h"

#include "plugin/selection.h"

namespace papiinstr {
namespace {

/* Sizes as GCC's inliner counts them, before anything is folded. The first is for code that fails
 * without its constant, and the second for code that only might. */
constexpr unsigned largest_if_needed = 2000, largest_if_suspected = 60;
constexpr uint64_t largest_of_all_copies = 50000;

void for_each_statement_of(cgraph_node *function, const std::function<void(gimple *)> &visit) {
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, DECL_STRUCT_FUNCTION(function->decl)) {
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
      if (!is_gimple_debug(gsi_stmt(at)) && !gimple_clobber_p(gsi_stmt(at)))
        visit(gsi_stmt(at));
  }
}

/* Null unless it has a body here. */
cgraph_node *defined(tree callee) {
  cgraph_node *function = callee ? cgraph_node::get(callee) : nullptr;
  function = function ? function->ultimate_alias_target() : nullptr;
  return function && function->has_gimple_body_p() && gimple_has_body_p(function->decl) ? function
                                                                                        : nullptr;
}

/* The letters are those of all machines, and of x86-64 and arm64. */
bool takes_only_constants(tree operand) {
  const char *constraint = TREE_STRING_POINTER(TREE_VALUE(TREE_PURPOSE(operand)));
#ifdef I386_OPTS_H
  const char *const other_places = "rgmoXabcdqxDS";
#else
  const char *const other_places = "rgmoXw";
#endif
  return strpbrk(constraint, "insEFIJKLMNOPSZe") && !strpbrk(constraint, other_places);
}

/* The arguments from this one on may have to be constants. A machine's built-ins do not tell. */
std::optional<unsigned> first_immediate(tree callee) {
  if (fndecl_built_in_p(callee, BUILT_IN_MD) || fndecl_built_in_p(callee, BUILT_IN_FRAME_ADDRESS) ||
      fndecl_built_in_p(callee, BUILT_IN_RETURN_ADDRESS))
    return 0;
  if (fndecl_built_in_p(callee, BUILT_IN_PREFETCH) ||
      fndecl_built_in_p(callee, BUILT_IN_OBJECT_SIZE))
    return 1;
  return std::nullopt;
}

/* How values flow through the unit, in any order of statements. A value is a variable, which also
 * stands for its parts and for what it points to; or a function, for its result; or a function's
 * outermost block, for the way that its branches go. */
class value_flow {
public:
  void read(cgraph_node *function) {
    current = function;
    unsigned branches = 0;
    for_each_statement_of(function, [&](gimple *statement) {
      branches += is_a<gcond *>(statement) || is_a<gswitch *>(statement);
      read(statement);
    });
    add(way_of(function), {});
    if (!branches)
      straight.insert(function);
  }

  /* The functions that a constant may pass through on its way to where it is wanted. */
  std::unordered_map<cgraph_node *, unsigned> carriers() {
    for (const auto &[caller, callee] : calls)
      if (straight.count(callee))
        add(way_of(callee), {way_of(caller)}, callee).is_reaching = true;
    find_constants();
    std::unordered_map<cgraph_node *, unsigned> found;
    follow_back(needed, largest_if_needed, found);
    follow_back(suspected, largest_if_suspected, found);
    /* A switch such as `has_feature()` may guard calls of functions that are defined nowhere. */
    for (cgraph_node *function : straight)
      if (!DECL_ARGUMENTS(function->decl) && values[function->decl].is_constant)
        found.try_emplace(function, largest_if_suspected);
    return found;
  }

private:
  struct flow {
    tree target;
    std::vector<tree> sources;
    cgraph_node *within, *through;
    size_t unknown_sources;
    /* It only says that a function is reached, which is no value. */
    bool is_reaching = false;
  };

  struct value {
    std::vector<flow *> in, out;
    bool is_constant = false, is_followed = false;
  };

  static tree way_of(cgraph_node *function) {
    return DECL_INITIAL(function->decl);
  }

  static void collect(tree operand, std::vector<tree> &variables) {
    if (!operand)
      return;
    if (TREE_CODE(operand) == ADDR_EXPR && is_global(get_base_address(TREE_OPERAND(operand, 0))))
      return;
    if (SSA_VAR_P(operand)) {
      if (!is_global(operand) || !TREE_READONLY(operand))
        variables.push_back(operand);
    } else if (EXPR_P(operand)) {
      for (int i = 0; i < TREE_OPERAND_LENGTH(operand); i++)
        collect(TREE_OPERAND(operand, i), variables);
    }
  }

  static bool is_global(tree base) {
    return base && VAR_P(base) && is_global_var(base);
  }

  static std::vector<tree> variables_in(tree operand) {
    std::vector<tree> variables;
    collect(operand, variables);
    return variables;
  }

  static std::vector<tree> inputs_of(gimple *statement) {
    std::vector<tree> variables;
    for (unsigned i = gimple_has_lhs(statement) ? 1 : 0; i < gimple_num_ops(statement); i++)
      collect(gimple_op(statement, i), variables);
    return variables;
  }

  /* Null if storing there can make no later load constant. */
  static tree variable_at(tree place) {
    const std::vector<tree> variables = variables_in(place);
    return variables.empty() || is_global(variables[0]) ? NULL_TREE : variables[0];
  }

  flow &add(tree target, const std::vector<tree> &sources, cgraph_node *through = nullptr) {
    flow &added = flows.emplace_back(flow{target, sources, current, through, sources.size()});
    values[target].in.push_back(&added);
    for (tree source : sources)
      values[source].out.push_back(&added);
    return added;
  }

  /* A branch may also take the place of the constant, by leading around its use. */
  void need(tree operand) {
    const size_t before = needed.size();
    collect(operand, needed);
    if (needed.size() > before)
      suspected.push_back(way_of(current));
  }

  void read(gimple *statement) {
    if (auto *call = dyn_cast<gcall *>(statement)) {
      read_call(call);
    } else if (const auto *code = dyn_cast<gasm *>(statement)) {
      for (unsigned i = 0; i < gimple_asm_ninputs(code); i++)
        if (takes_only_constants(gimple_asm_input_op(code, i)))
          need(TREE_VALUE(gimple_asm_input_op(code, i)));
    } else if (is_a<gcond *>(statement) || is_a<gswitch *>(statement)) {
      add(way_of(current), inputs_of(statement));
    } else if (const auto *way_out = dyn_cast<greturn *>(statement)) {
      if (gimple_return_retval(way_out))
        add(current->decl, inputs_of(statement));
    } else if (tree target = variable_at(gimple_get_lhs(statement))) {
      add(target, inputs_of(statement));
    }
  }

  void read_call(gcall *call) {
    tree callee = gimple_call_fndecl(call), result = variable_at(gimple_call_lhs(call));
    if (callee && (lookup_attribute("error", DECL_ATTRIBUTES(callee)) ||
                   lookup_attribute("warning", DECL_ATTRIBUTES(callee))))
      (is_in_system_header(current->decl) ? suspected : needed).push_back(way_of(current));
    if (cgraph_node *function = defined(callee)) {
      pass_arguments(call, function);
      if (result)
        add(result, {function->decl}, function);
    } else if (gimple_call_internal_p(call) || (callee && fndecl_built_in_p(callee))) {
      if (result)
        add(result, inputs_of(call));
      if (callee)
        read_builtin(call, callee);
    } else if (callee && !gimple_call_num_args(call) && !is_in_system_header(callee)) {
      /* It may be defined nowhere, so that a link fails if the call is left. */
      suspected.push_back(way_of(current));
    }
  }

  void read_builtin(const gcall *call, tree callee) {
    const unsigned count = gimple_call_num_args(call);
    for (unsigned i = first_immediate(callee).value_or(count); i < count; i++)
      if (INTEGRAL_TYPE_P(TREE_TYPE(gimple_call_arg(call, i))))
        need(gimple_call_arg(call, i));
    /* The system's libraries only choose a faster way by it, and std::advance is everywhere. */
    if (count && fndecl_built_in_p(callee, BUILT_IN_CONSTANT_P) &&
        !is_in_system_header(current->decl))
      collect(gimple_call_arg(call, 0), suspected);
  }

  void pass_arguments(const gcall *call, cgraph_node *callee) {
    calls.emplace_back(current, callee);
    tree parameter = DECL_ARGUMENTS(callee->decl);
    for (unsigned i = 0; parameter && i < gimple_call_num_args(call); i++) {
      tree argument = gimple_call_arg(call, i);
      add(parameter, variables_in(argument), callee);
      if (tree filled = TREE_CODE(argument) == ADDR_EXPR ? variable_at(argument) : NULL_TREE)
        add(filled, {parameter}, callee);
      parameter = DECL_CHAIN(parameter);
    }
  }

  /* A value may be constant if any one flow into it has only sources that may. */
  void find_constants() {
    std::vector<const flow *> ready;
    for (const flow &next : flows)
      if (!next.unknown_sources)
        ready.push_back(&next);
    while (!ready.empty()) {
      value &target = values[ready.back()->target];
      ready.pop_back();
      if (!std::exchange(target.is_constant, true))
        for (flow *onward : target.out)
          if (!--onward->unknown_sources)
            ready.push_back(onward);
    }
  }

  void follow_back(std::vector<tree> pending, unsigned limit,
                   std::unordered_map<cgraph_node *, unsigned> &found) {
    /* A way that only chooses among values does not depend on who calls the function. */
    std::unordered_set<tree> reached(pending.begin(), pending.end());
    while (!pending.empty()) {
      tree wanted = pending.back();
      pending.pop_back();
      value &next = values[wanted];
      if (std::exchange(next.is_followed, true))
        continue;
      for (const flow *in : next.in) {
        if (in->unknown_sources || (in->is_reaching && !reached.count(wanted)))
          continue;
        pending.insert(pending.end(), in->sources.begin(), in->sources.end());
        if (in->is_reaching)
          reached.insert(in->sources[0]);
        if (in->through)
          found.try_emplace(in->through, limit);
        else if (next.in.size() > 1)
          pending.push_back(way_of(in->within));
      }
    }
  }

  cgraph_node *current = nullptr;
  std::deque<flow> flows;
  std::unordered_map<tree, value> values;
  std::vector<std::pair<cgraph_node *, cgraph_node *>> calls;
  std::unordered_set<cgraph_node *> straight; /* those with no branch */
  std::vector<tree> needed, suspected;
};

/* Its size, and the number of its statements. */
std::pair<unsigned, unsigned> weigh(cgraph_node *function) {
  unsigned size = 0, statements = 0;
  for_each_statement_of(function, [&](gimple *statement) {
    size += estimate_num_insns(statement, &eni_size_weights);
    statements++;
  });
  return {size, statements};
}

/* Of the variables that no register can hold. */
uint64_t frame_bytes(cgraph_node *function) {
  uint64_t bytes = 0;
  tree variable = NULL_TREE;
  unsigned i = 0;
  FOR_EACH_LOCAL_DECL(DECL_STRUCT_FUNCTION(function->decl), i, variable) {
    if (VAR_P(variable) && !is_global_var(variable) && !is_gimple_reg(variable))
      bytes += std::max<HOST_WIDE_INT>(int_size_in_bytes(TREE_TYPE(variable)), 0);
  }
  return bytes;
}

uint64_t count_callers(const cgraph_node *function) {
  uint64_t count = 0;
  for (const cgraph_edge *call = function->callers; call; call = call->next_caller)
    count++;
  return count;
}

bool may_be_inlined(tree function) {
  return opt_for_fn(function, optimize) && !opt_for_fn(function, flag_no_inline) &&
         !DECL_UNINLINABLE(function);
}

} // namespace

constant_carriers::constant_carriers(const std::vector<cgraph_node *> &functions)
    : functions(functions) {
  value_flow unit;
  for (cgraph_node *function : functions) {
    unit.read(function);
    std::tie(weights[function].plain_size, weights[function].statements) = weigh(function);
  }
  limits = unit.carriers();
}

/* Callees come first. Of each cycle of calls, one function is left to GCC. */
const constant_carriers::weight &constant_carriers::settle(cgraph_node *function) {
  weight &own = weights[function];
  own.is_recursive |= own.is_open;
  if (own.is_open || own.is_settled)
    return own;
  own.is_open = true;
  /* Markers weigh nothing, but an LTO link sees the counters that they become. */
  const auto [size, statements] = weigh(function);
  own.has_grown = size > own.plain_size || (flag_generate_lto && statements > own.statements);
  own.inlined_size = own.plain_size;
  uint64_t largest_inner_frame = 0;
  for (const cgraph_edge *call = function->callees; call; call = call->next_callee)
    if (cgraph_node *callee = defined(call->callee->decl)) {
      const weight &inner = settle(callee);
      own.has_grown |= inner.has_grown;
      if (!DECL_DISREGARD_INLINE_LIMITS(callee->decl))
        continue;
      own.inlined_size = std::min(own.inlined_size + inner.inlined_size, largest_if_needed + 1);
      largest_inner_frame = std::max(largest_inner_frame, inner.frame_bytes);
    }
  own.frame_bytes = frame_bytes(function) + largest_inner_frame;
  /* GCC's limits no longer apply, and a large frame in a recursive caller overflows the stack. */
  const bool is_harmless = own.frame_bytes <= static_cast<uint64_t>(param_large_stack_frame) &&
                           own.inlined_size * count_callers(function) <= largest_of_all_copies;
  const auto limit = limits.find(function);
  if (limit != limits.end() && own.inlined_size <= limit->second && own.has_grown &&
      !own.is_recursive && is_harmless && may_be_inlined(function->decl))
    DECL_DISREGARD_INLINE_LIMITS(function->decl) = 1;
  own.is_open = false;
  own.is_settled = true;
  return own;
}

void constant_carriers::keep_inlined() {
  for (cgraph_node *function : functions)
    if (limits.count(function))
      settle(function);
}

} // namespace papiinstr
