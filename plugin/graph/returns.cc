#include "plugin/graph/returns.h"

#include "plugin/graph/loops.h"
#include "plugin/trees.h"

namespace papiinstr {
namespace {

/* From the statement alone. `leaf` is not enough outside built-ins: sleep and raise have it. */
pi_calls classify_alone(gimple *statement) {
  if (!is_gimple_call(statement) || gimple_call_internal_p(statement))
    return stmt_can_throw_external(cfun, statement) ? PI_CALLS_MAY_LEAVE : PI_NO_CALLS;
  const int flags = gimple_call_flags(statement);
  if (flags & (ECF_NORETURN | ECF_RETURNS_TWICE | ECF_LOOPING_CONST_OR_PURE))
    return PI_CALLS_MAY_LEAVE;
  if (is_simple_builtin(gimple_call_fndecl(statement)))
    return PI_NO_CALLS;
  const bool is_leaf_builtin = (flags & ECF_LEAF) && gimple_call_builtin_p(statement);
  return (is_leaf_builtin || (flags & (ECF_CONST | ECF_PURE))) &&
                 !stmt_could_throw_p(cfun, statement)
             ? PI_CALLS_RETURN
             : PI_CALLS_MAY_LEAVE;
}

/* Null unless the statement calls a body that is here and that linking cannot replace. */
cgraph_node *known_callee(const gimple *statement) {
  tree decl = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
  cgraph_node *callee = decl ? cgraph_node::get(decl) : nullptr;
  if (!callee || gimple_call_flags(statement) & (ECF_NORETURN | ECF_RETURNS_TWICE))
    return nullptr;
  availability available = AVAIL_UNSET;
  callee = callee->function_symbol(&available);
  return available >= AVAIL_AVAILABLE ? callee : nullptr;
}

using caller_map = std::unordered_map<cgraph_node *, std::vector<cgraph_node *>>;

/* Whether the current function returns, provided that the callees added to `callers` do. */
bool returns_if_callees_do(cgraph_node *function, caller_map &callers) {
  bool returns = true;
  for_each_statement([&](gimple *statement) {
    /* A resx only passes on what another statement threw. */
    if (is_a<gresx *>(statement) || classify_alone(statement) != PI_CALLS_MAY_LEAVE ||
        gimple_call_builtin_p(statement, BUILT_IN_UNREACHABLE))
      return;
    if (cgraph_node *callee = known_callee(statement))
      callers[callee].push_back(function);
    else
      returns = false;
  });
  return returns && spinning_loops().empty();
}

} // namespace

returning_calls::returning_calls(const std::vector<cgraph_node *> &functions) {
  caller_map callers;
  for (cgraph_node *function : functions) {
    push_cfun(DECL_STRUCT_FUNCTION(function->decl));
    if (returns_if_callees_do(function, callers))
      returning.insert(function);
    pop_cfun();
  }
  std::vector<cgraph_node *> doubtful;
  for (const auto &[callee, unused] : callers)
    if (!returning.count(callee))
      doubtful.push_back(callee);
  while (!doubtful.empty()) {
    cgraph_node *callee = doubtful.back();
    doubtful.pop_back();
    for (cgraph_node *caller : callers[callee])
      if (returning.erase(caller))
        doubtful.push_back(caller);
  }
}

pi_calls returning_calls::classify(gimple *statement) const {
  if (jumps.count(statement))
    return PI_CALLS_MAY_LEAVE;
  const pi_calls alone = classify_alone(statement);
  return alone == PI_CALLS_MAY_LEAVE && returning.count(known_callee(statement)) ? PI_CALLS_RETURN
                                                                                 : alone;
}

} // namespace papiinstr
