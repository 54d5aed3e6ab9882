#include "plugin/lambdas.h"

#include "plugin/selection.h"

/* Of the C++ front end, whose header cannot be included beside the others. */
struct constexpr_fundef {
  tree decl, body, parms, result;
};
extern constexpr_fundef *retrieve_constexpr_fundef(tree);
extern tree identifier_global_value(tree);

namespace papiinstr {
namespace {

/* The evaluator works on a copy of the body, which is never compiled. This starts the copy with
 *   if (!__builtin_is_constant_evaluated()) __builtin_trap();
 * so that an evaluation that is merely tried gives up. */
void keep_calls(void *parsed, void *settings) {
  tree function = static_cast<tree>(parsed);
  if (!DECL_LAMBDA_FUNCTION_P(function) || seen_error())
    return;
  constexpr_fundef *copy = retrieve_constexpr_fundef(function);
  if (!copy || !copy->body || !lambda_is_selected(*static_cast<options *>(settings), function))
    return;
  tree is_demanded = identifier_global_value(get_identifier("__builtin_is_constant_evaluated"));
  tree guard = build3(COND_EXPR, void_type_node, build_call_expr(is_demanded, 0), void_node,
                      build_call_expr(builtin_decl_explicit(BUILT_IN_TRAP), 0));
  copy->body = build2(COMPOUND_EXPR, void_type_node, guard, copy->body);
}

} // namespace

void register_lambda_calls(const char *plugin_name, options &settings) {
  if (lang_GNU_CXX())
    register_callback(plugin_name, PLUGIN_FINISH_PARSE_FUNCTION, keep_calls, &settings);
}

} // namespace papiinstr
