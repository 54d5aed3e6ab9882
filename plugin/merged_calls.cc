/* Merging has no switch of its own, and -fno-frontend-optimize changes what programs do: it
 * evaluates both sides of .and., and rounds MATMUL and SUM in other ways. Nor does the merged code
 * tell how many calls there were, since `t + t` has become `2 * t`. So a copy of the compiler,
 * forked when the source is in memory, waits to be asked. It then parses with the switch off, and
 * only lists the calls. */
#include "plugin/merged_calls.h"

#include "plugin/names.h"
#include "plugin/tree_walk.h"

#include <sys/socket.h>

namespace papiinstr {
namespace {

using call_test = bool (*)(tree);

struct call_place {
  tree *call;
  tree merging_block; /* the innermost around it, if any */
  std::string callee;
  int line;
};

/* The front end calls it __var_NUMBER_fcn. */
bool is_merged_result(tree variable) {
  if (!VAR_P(variable) || !DECL_NAME(variable))
    return false;
  const std::string_view name = IDENTIFIER_POINTER(DECL_NAME(variable));
  return name.rfind("__var_", 0) == 0 && name.substr(name.rfind('_')) == "_fcn";
}

/* Such a result is declared in a block around the statement that needs it. */
bool merges_calls(tree block) {
  for (tree variable = BIND_EXPR_VARS(block); variable; variable = DECL_CHAIN(variable))
    if (is_merged_result(variable))
      return true;
  return false;
}

class call_finder {
public:
  explicit call_finder(call_test is_measured) : is_measured(is_measured) {
    cgraph_node *function = nullptr;
    FOR_EACH_FUNCTION(function) {
      visit(DECL_SAVED_TREE(function->decl), UNKNOWN_LOCATION, NULL_TREE);
    }
  }

  std::vector<call_place> found;

private:
  /* A call in an expression has no location of its own. */
  void visit(tree &code, location_t where, tree block) {
    if (!code || !seen.insert(&code).second)
      return;
    where = EXPR_LOC_OR_LOC(code, where);
    if (is_measured(code))
      found.push_back({&code, block, source_name(get_callee_fndecl(code)), LOCATION_LINE(where)});
    if (TREE_CODE(code) == BIND_EXPR && merges_calls(code))
      block = code;
    if (TREE_CODE(code) == STATEMENT_LIST)
      for (tree_stmt_iterator at = tsi_start(code); !tsi_end_p(at); tsi_next(&at))
        visit(*tsi_stmt_ptr(at), where, block);
    for (int i = 0; EXPR_P(code) && i < TREE_OPERAND_LENGTH(code); i++)
      visit(TREE_OPERAND(code, i), where, block);
  }

  call_test is_measured;
  std::unordered_set<tree *> seen;
};

bool holds_pointer(tree type) {
  if (TREE_CODE(type) == ARRAY_TYPE)
    return holds_pointer(TREE_TYPE(type));
  if (RECORD_OR_UNION_TYPE_P(type))
    for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
      if (holds_pointer(TREE_TYPE(field)))
        return true;
  return POINTER_TYPE_P(type);
}

/* A function that allocates its result gets a descriptor of its own, whose data is null. */
bool is_left_null(tree descriptor, tree block) {
  bool found = false;
  for_each_tree(block, [&](tree code) {
    tree target = TREE_CODE(code) == MODIFY_EXPR ? TREE_OPERAND(code, 0) : NULL_TREE;
    found |= target && TREE_CODE(target) == COMPONENT_REF && POINTER_TYPE_P(TREE_TYPE(target)) &&
             TREE_OPERAND(target, 0) == descriptor && integer_zerop(TREE_OPERAND(code, 1));
  });
  return found;
}

/* A second result that owns memory would leak. A string or an array comes back through the first
 * argument, and only the name of a descriptor's type tells what the elements are. */
bool can_repeat(const call_place &place) {
  tree call = *place.call;
  if (!place.merging_block)
    return false;
  if (!VOID_TYPE_P(TREE_TYPE(call)))
    return DECL_PURE_P(get_callee_fndecl(call)) && !holds_pointer(TREE_TYPE(call));
  tree address = call_expr_nargs(call) ? tree_strip_nop_conversions(CALL_EXPR_ARG(call, 0)) : call;
  if (TREE_CODE(address) != ADDR_EXPR)
    return false;
  tree result = TREE_OPERAND(address, 0), name = TYPE_IDENTIFIER(TREE_TYPE(result));
  return !holds_pointer(TREE_TYPE(result)) ||
         (name && strstr(IDENTIFIER_POINTER(name), "(kind=") &&
          (is_merged_result(result) || !is_left_null(result, place.merging_block)));
}

/* Never returns, and leaves the parent's buffers unwritten even after a fatal error. */
void list_calls_if_asked(int parent, void (*parse)(), call_test is_measured) {
  on_exit([](int status, void * /*data*/) { _exit(status); }, nullptr);
  const int nowhere = open("/dev/null", O_WRONLY);
  dup2(nowhere, STDOUT_FILENO);
  dup2(nowhere, STDERR_FILENO);
  if (char asked; read(parent, &asked, 1) == 1) {
    flag_frontend_optimize = 0;
    parse();
    for (const call_place &place : call_finder(is_measured).found)
      dprintf(parent, "%d %s\n", place.line, place.callee.c_str());
  }
  _exit(EXIT_SUCCESS);
}

std::string ask(int child) {
  std::string answer;
  char chunk[4096];
  send(child, "?", 1, MSG_NOSIGNAL);
  for (ssize_t size; (size = read(child, chunk, sizeof chunk)) > 0;)
    answer.append(chunk, size);
  return answer;
}

/* The calls of one function that the source has and the code lacks. Merging can move a call to
 * another line of its statement, so each counts for the nearest line that can make up for it. */
struct shortfall {
  int in_all = 0;
  std::map<int, int> by_line;

  void add(int line, int calls) {
    in_all += calls;
    const auto nearest = std::min_element(by_line.begin(), by_line.end(), [=](auto a, auto b) {
      return abs(a.first - line) < abs(b.first - line);
    });
    if (nearest != by_line.end())
      nearest->second += calls;
  }
};

void repeat_missing_calls(const std::vector<call_place> &places, const std::string &listed) {
  std::map<std::string, shortfall> missing;
  for (const call_place &place : places)
    if (can_repeat(place))
      missing[place.callee].by_line[place.line] = 0;
  for (const call_place &place : places)
    missing[place.callee].add(place.line, -1);
  std::istringstream lines(listed);
  for (call_place place; lines >> place.line >> place.callee;)
    missing[place.callee].add(place.line, 1);
  for (const call_place &place : places) {
    shortfall &calls = missing[place.callee];
    tree call = *place.call;
    for (const bool can = can_repeat(place);
         can && calls.in_all > 0 && calls.by_line[place.line] > 0; calls.add(place.line, -1)) {
      tree again = unshare_expr(call);
      TREE_SIDE_EFFECTS(again) = 1;
      *place.call =
          build2_loc(EXPR_LOCATION(call), COMPOUND_EXPR, TREE_TYPE(call), again, *place.call);
    }
  }
}

} // namespace

void parse_with_all_calls(void (*parse)(), call_test is_measured) {
  int ends[2];
  if (!flag_frontend_optimize || flag_aggressive_function_elimination || flag_syntax_only ||
      socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) {
    parse();
    return;
  }
  const pid_t child = fork();
  close(ends[child == 0]);
  if (child == 0)
    list_calls_if_asked(ends[0], parse, is_measured);
  parse();
  if (!seen_error()) {
    const std::vector<call_place> places = call_finder(is_measured).found;
    if (std::any_of(places.begin(), places.end(), can_repeat))
      repeat_missing_calls(places, ask(ends[1]));
  }
  close(ends[1]);
  if (child > 0)
    waitpid(child, nullptr, 0);
}

} // namespace papiinstr
