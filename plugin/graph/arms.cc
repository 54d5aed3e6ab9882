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

/* If the block ends an arm, its first operand or its result. Else null. */
tree value_of_arm(basic_block block) {
  const gimple *last = gsi_stmt(gsi_last_nondebug_bb(block));
  tree result = last ? gimple_get_lhs(last) : NULL_TREE;
  if (!result || !VAR_P(result) || !DECL_NAME(result) ||
      std::string_view(IDENTIFIER_POINTER(DECL_NAME(result))).rfind("iftmp.", 0) != 0)
    return NULL_TREE;
  return is_gimple_assign(last) ? gimple_assign_rhs1(last) : result;
}

/* A variable has no location of its own. In an argument, `whole` is that of the call. */
bool reads_last_word(basic_block block, location_t whole) {
  const gimple *first = gsi_stmt(gsi_start_nondebug_after_labels_bb(block));
  tree value = first && is_gimple_assign(first) ? gimple_assign_rhs1(first) : NULL_TREE;
  if (!value || !DECL_P(value) || !DECL_NAME(value))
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
  tree first = value_of_arm(if_true), second = value_of_arm(if_false);
  if (second && TREE_CONSTANT(second) && reads_last_word(if_true, gimple_location(test)))
    return true;
  return (first || second) && has_code_after_colon(if_true);
}

} // namespace papiinstr
