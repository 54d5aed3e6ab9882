/* A function is changed only once it has been parsed and checked, so whatever needs a constant, or
 * warns without one, sees what it does without the plugin. A call that would then be replaced by
 * its result becomes `(call, result)`: an asm operand or an intrinsic still gets its constant. */
#include "plugin/lambdas.h"

#include "plugin/selection.h"
#include "plugin/tree_walk.h"

/* Of the C++ front end, whose header cannot be included beside the others. */
extern tree cp_fold_rvalue(tree);
extern void clear_fold_cache();

namespace papiinstr {
namespace {

const options *settings;
/* By TYPE_UID, whether a class is the closure of a measured lambda, or has one as a base or field.
 */
std::unordered_map<unsigned, bool> classes;
/* The function that the front end is folding as at -O0, which leaves calls alone. */
tree being_folded;

bool holds_lambda(tree type) {
  if (!type || !RECORD_OR_UNION_TYPE_P(type) || !COMPLETE_TYPE_P(type))
    return false;
  const auto [entry, added] = classes.try_emplace(TYPE_UID(TYPE_MAIN_VARIANT(type)));
  bool &holds = entry->second;
  for (tree field = added ? TYPE_FIELDS(type) : NULL_TREE; field; field = DECL_CHAIN(field))
    holds = holds || (TREE_CODE(field) == FIELD_DECL && holds_lambda(TREE_TYPE(field)));
  return holds;
}

/* A lambda that is passed to a constexpr function, as to std::invoke, may be called there. */
bool involves_lambda(tree code) {
  bool found = false;
  for_each_tree(code, [&](tree part) {
    if (TREE_CODE(part) == FUNCTION_DECL)
      found |= holds_lambda(DECL_CONTEXT(part));
    else if (EXPR_P(part) || DECL_P(part) || TREE_CODE(part) == CONSTRUCTOR)
      found |= holds_lambda(TREE_TYPE(part));
  });
  return found;
}

tree callee_of(tree part) {
  return TREE_CODE(part) == CALL_EXPR ? get_callee_fndecl(part) : NULL_TREE;
}

/* A whole condition stays constant too, or `while (yes())` would draw a warning that the function
 * may run off its end. */
tree constant_result(tree part) {
  tree callee = callee_of(part);
  const bool is_full_expression =
      TREE_CODE(part) == CLEANUP_POINT_EXPR && !VOID_TYPE_P(TREE_TYPE(part));
  if (!is_full_expression && (!callee || fndecl_built_in_p(callee)))
    return NULL_TREE;
  tree result = cp_fold_rvalue(part);
  return TREE_CONSTANT(result) && TREE_CODE(result) != CALL_EXPR ? unshare_expr(result) : NULL_TREE;
}

/* These built-ins give another answer for an argument with side effects. */
bool only_inspects_operands(tree part) {
  tree callee = callee_of(part);
  return callee && fndecl_built_in_p(callee, BUILT_IN_NORMAL) &&
         (DECL_FUNCTION_CODE(callee) == BUILT_IN_CONSTANT_P ||
          DECL_FUNCTION_CODE(callee) == BUILT_IN_OBJECT_SIZE);
}

struct replacement {
  tree *call;
  tree result;
  bool is_kept;
};

struct search {
  std::vector<replacement> &found;
  bool is_evaluated;
  std::unordered_set<tree *> &seen;
};

tree find_constant_calls(tree *part, int *descend, void *data) {
  const search &outer = *static_cast<search *>(data);
  if (TREE_CODE(*part) == SIZEOF_EXPR || !outer.seen.insert(part).second) {
    *descend = false;
  } else if (outer.is_evaluated && only_inspects_operands(*part)) {
    search inner = {outer.found, false, outer.seen};
    walk_tree(&CALL_EXPR_ARG(*part, 0), find_constant_calls, &inner, nullptr);
  } else if (tree result = constant_result(*part)) {
    const bool is_kept = outer.is_evaluated && involves_lambda(*part);
    outer.found.push_back({part, result, is_kept});
    *descend = is_kept;
  }
  return NULL_TREE;
}

void before_folding(void *parsed, void * /*data*/) {
  tree function = static_cast<tree>(parsed);
  if (flag_no_inline || seen_error() || classes.empty() ||
      !involves_lambda(DECL_SAVED_TREE(function)))
    return;
  std::vector<replacement> found;
  std::unordered_set<tree *> seen;
  search all = {found, true, seen};
  walk_tree(&DECL_SAVED_TREE(function), find_constant_calls, &all, nullptr);
  if (std::none_of(found.begin(), found.end(), std::mem_fn(&replacement::is_kept)))
    return;
  for (auto &[call, result, is_kept] : found)
    *call = is_kept
                ? build2_loc(EXPR_LOCATION(*call), COMPOUND_EXPR, TREE_TYPE(*call), *call, result)
                : result;
  clear_fold_cache();
  flag_no_inline = 1;
  being_folded = function;
}

void after_folding(void *parsed, void * /*data*/) {
  tree function = static_cast<tree>(parsed);
  if (function == being_folded) {
    flag_no_inline = 0;
    being_folded = NULL_TREE;
  }
  if (DECL_LAMBDA_FUNCTION_P(function) && !seen_error() && lambda_is_selected(*settings, function))
    classes[TYPE_UID(DECL_CONTEXT(function))] = true;
}

} // namespace

void register_lambda_calls(const char *plugin_name, const options &given) {
  if (!lang_GNU_CXX())
    return;
  settings = &given;
  register_callback(plugin_name, PLUGIN_PRE_GENERICIZE, before_folding, nullptr);
  register_callback(plugin_name, PLUGIN_FINISH_PARSE_FUNCTION, after_folding, nullptr);
}

} // namespace papiinstr
