#include "plugin/fortran.h"

#include "plugin/merged_calls.h"
#include "plugin/selection.h"
#include "plugin/tree_walk.h"

namespace papiinstr {
namespace {

const options *settings;
void (*gcc_parse_file)();

void for_each_tree_of_unit(const std::function<void(tree)> &visit) {
  cgraph_node *function = nullptr;
  FOR_EACH_FUNCTION(function) {
    for_each_tree(DECL_SAVED_TREE(function->decl), visit);
  }
}

/* A CALL gets no line if its arguments need code before or after it, as INTENT(OUT) ones do. That
 * code and the arguments have the statement's. */
void locate_calls(tree statements) {
  location_t latest = UNKNOWN_LOCATION;
  for (tree_stmt_iterator at = tsi_start(statements); !tsi_end_p(at); tsi_next(&at)) {
    tree statement = tsi_stmt(at);
    if (EXPR_HAS_LOCATION(statement)) {
      latest = EXPR_LOCATION(statement);
    } else if (TREE_CODE(statement) == CALL_EXPR) {
      for (int i = 0; i < call_expr_nargs(statement); i++)
        latest = EXPR_LOC_OR_LOC(CALL_EXPR_ARG(statement, i), latest);
      SET_EXPR_LOCATION(statement, latest);
    }
  }
}

bool is_measured_call(tree code) {
  tree callee = TREE_CODE(code) == CALL_EXPR ? get_callee_fndecl(code) : NULL_TREE;
  return callee && !fndecl_built_in_p(callee) && may_have_probes(*settings, callee);
}

void parse_and_locate_calls() {
  gcc_parse_file();
  for_each_tree_of_unit([](tree code) {
    if (TREE_CODE(code) == STATEMENT_LIST)
      locate_calls(code);
  });
}

void parse_file() {
  parse_with_all_calls(parse_and_locate_calls, is_measured_call);
  if (seen_error())
    return;
  /* The optimizers would merge the calls of a function that has its probes in another file. */
  for_each_tree_of_unit([](tree code) {
    if (is_measured_call(code))
      DECL_PURE_P(get_callee_fndecl(code)) = 0;
  });
}

} // namespace

void register_fortran_calls(const options &given) {
  if (!lang_GNU_Fortran())
    return;
  settings = &given;
  gcc_parse_file = std::exchange(lang_hooks.parse_file, parse_file);
}

} // namespace papiinstr
