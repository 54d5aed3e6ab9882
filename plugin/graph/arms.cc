#include "plugin/graph/arms.h"

#include "plugin/sources.h"

namespace papiinstr {
namespace {

/* Bounds the search along a chain of && or ||. */
constexpr int most_conditions = 16;

std::string_view without_last(std::string_view text, const char *characters) {
  return text.substr(0, text.find_last_not_of(characters) + 1);
}

bool ends_in_colon(std::string_view text) {
  text = without_last(text, "( \t\r\n\\");
  return without_last(text, ":").size() + 1 == text.size();
}

bool follows_colon(location_t expression) {
  const std::string_view text = text_up_to(get_start(expression));
  return !text.empty() && ends_in_colon(text.substr(0, text.size() - 1));
}

bool has_code_after_colon(basic_block block) {
  for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
    const gimple *next = gsi_stmt(at);
    if (follows_colon(gimple_location(next)) ||
        (is_gimple_assign(next) && follows_colon(EXPR_LOCATION(gimple_assign_rhs1(next)))))
      return true;
  }
  return false;
}

/* C locates a ?: at the colon, and C++ at the question mark. */
bool is_at_operator(location_t whole) {
  const std::string_view text = text_up_to(whole);
  return !text.empty() && strchr("?:", text.back());
}

/* As an argument it is located at the call, and known by the temporary for its value. */
bool ends_arm(basic_block block) {
  const gimple *last = gsi_stmt(gsi_last_nondebug_bb(block));
  tree result = last ? gimple_get_lhs(last) : NULL_TREE;
  return result && VAR_P(result) && DECL_NAME(result) &&
         std::string_view(IDENTIFIER_POINTER(DECL_NAME(result))).rfind("iftmp.", 0) == 0;
}

tree first_operand(basic_block block) {
  const gimple *first = gsi_stmt(gsi_start_nondebug_after_labels_bb(block));
  return first && is_gimple_assign(first) ? gimple_assign_rhs1(first) : error_mark_node;
}

/* A variable has no location of its own. In an argument, `whole` is that of the call. */
bool is_last_word(tree value, location_t whole) {
  if (!DECL_P(value) || !DECL_NAME(value))
    return false;
  std::string_view text = without_last(text_up_to(get_finish(whole)), ") ");
  const size_t start = text.find_last_of(":() \t") + 1;
  const std::string_view before = without_last(text.substr(0, start), "( \t\r\n");
  return text.substr(start) == IDENTIFIER_POINTER(DECL_NAME(value)) && !before.empty() &&
         strchr(":)", before.back());
}

} // namespace

bool has_swapped_arms(const gcond *test, basic_block if_true, basic_block if_false) {
  /* `a || b` has become `!a && !b`. */
  for (int i = 0; i < most_conditions && find_edge(if_true, if_false) &&
                  safe_dyn_cast<gcond *>(gsi_stmt(gsi_last_bb(if_true)));
       i++)
    if_true = EDGE_SUCC(if_true, EDGE_SUCC(if_true, 0)->dest == if_false)->dest;
  const location_t whole = gimple_location(test);
  if (!is_at_operator(whole) && !ends_arm(if_true) && !ends_arm(if_false))
    return false;
  return has_code_after_colon(if_true) ||
         (TREE_CONSTANT(first_operand(if_false)) && is_last_word(first_operand(if_true), whole));
}

} // namespace papiinstr
