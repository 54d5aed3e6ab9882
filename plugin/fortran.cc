/* When it optimizes, gfortran turns `f(x) + f(x)` into one call of a pure `f`. That step has no
 * switch of its own. -fno-frontend-optimize would also slow other code down, round MATMUL in
 * another way, and evaluate both sides of every .and., which crashes programs that rely on one.
 *
 * So a file is read as usual, and only if calls of a measured function were merged does the
 * compiler start again. The switch is then off while the source is rewritten, and on while it is
 * translated, which is when .and. and .or. get their meaning. */
#include "plugin/fortran.h"

#include "plugin/selection.h"

namespace papiinstr {
namespace {

const char second_reading_mark[] = "PAPIINSTR_SECOND_READING";

const options *settings;
void (*gcc_parse_file)();
void (*gcc_insert_attributes)(tree, tree *);

void for_each_part(tree code, std::function<void(tree)> visit) {
  const auto step = [](tree *part, int * /*descend*/, void *visitor) {
    (*static_cast<std::function<void(tree)> *>(visitor))(*part);
    return NULL_TREE;
  };
  walk_tree_without_duplicates(&code, step, &visit);
}

void for_each_part_of_unit(const std::function<void(tree)> &visit) {
  cgraph_node *function = nullptr;
  FOR_EACH_FUNCTION(function) {
    for_each_part(DECL_SAVED_TREE(function->decl), visit);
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

/* The function that `part` calls, if it is one of the user's that may have probes. */
tree measured_callee(tree part) {
  tree callee = TREE_CODE(part) == CALL_EXPR ? get_callee_fndecl(part) : NULL_TREE;
  return callee && !fndecl_built_in_p(callee) && may_have_probes(*settings, callee) ? callee
                                                                                    : NULL_TREE;
}

/* The front end calls a temporary __var_NUMBER_PURPOSE, and declares it in a block around the
 * statement that needs it. */
bool is_temporary(tree variable, std::string_view purpose) {
  const std::string_view name = DECL_NAME(variable) ? IDENTIFIER_POINTER(DECL_NAME(variable)) : "";
  return name.rfind("__var_", 0) == 0 && name.substr(name.rfind('_') + 1) == purpose;
}

/* Intrinsic functions are merged too. One that returns an array or a string is not marked pure. */
bool may_hold_measured_call(tree variable, tree block) {
  tree type = TREE_TYPE(variable);
  const bool is_number = INTEGRAL_TYPE_P(type) || FLOAT_TYPE_P(type);
  bool found = false;
  for_each_part(block, [&](tree part) {
    tree callee = measured_callee(part);
    found |= callee && (DECL_PURE_P(callee) || !is_number);
  });
  return found;
}

/* Loops of the front end's own are an inlined MATMUL. The program's results come before counts. */
bool needs_second_reading() {
  bool has_merged_calls = false, has_inlined_matmul = false;
  for_each_part_of_unit([&](tree part) {
    if (TREE_CODE(part) != BIND_EXPR)
      return;
    for (tree variable = BIND_EXPR_VARS(part); variable; variable = DECL_CHAIN(variable)) {
      has_inlined_matmul |= is_temporary(variable, "do");
      has_merged_calls |= is_temporary(variable, "fcn") && may_hold_measured_call(variable, part);
    }
  });
  return has_merged_calls && !has_inlined_matmul && !flag_aggressive_function_elimination;
}

/* Returns if it cannot. The little that was written so far is still in stdio's buffer. */
void start_again() {
  std::error_code error;
  if (!std::filesystem::is_regular_file(main_input_filename, error))
    return;
  std::ifstream command("/proc/self/cmdline");
  std::vector<char *> arguments;
  for (std::string argument; std::getline(command, argument, '\0');)
    arguments.push_back(xstrdup(argument.c_str()));
  arguments.push_back(nullptr);
  setenv(second_reading_mark, "1", 1);
  execv("/proc/self/exe", arguments.data());
}

/* The first declaration that is not a built-in's is made when all of the source has been rewritten.
 */
void start_translating(tree declaration, tree *attributes) {
  flag_frontend_optimize |= !DECL_EXTERNAL(declaration);
  gcc_insert_attributes(declaration, attributes);
}

/* The first reading has printed the warnings. */
void read_again() {
  const int messages = dup(STDERR_FILENO), nowhere = open("/dev/null", O_WRONLY);
  dup2(nowhere, STDERR_FILENO);
  flag_frontend_optimize = 0;
  gcc_insert_attributes = std::exchange(targetm.insert_attributes, start_translating);
  gcc_parse_file();
  dup2(messages, STDERR_FILENO);
}

void parse_file() {
  const bool is_second = getenv(second_reading_mark) != nullptr;
  is_second ? read_again() : gcc_parse_file();
  if (seen_error() || flag_syntax_only)
    return;
  if (!is_second && needs_second_reading())
    start_again();
  for_each_part_of_unit([](tree part) {
    if (TREE_CODE(part) == STATEMENT_LIST)
      locate_calls(part);
    /* The optimizers would merge the calls of a function that has its probes in another file. */
    else if (tree callee = measured_callee(part))
      DECL_PURE_P(callee) = 0;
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
