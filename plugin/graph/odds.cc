#include "plugin/graph/odds.h"

namespace papiinstr {
namespace {

enum odds : unsigned {
  hardly_ever = 1,
  seldom = 32,
  less_often = 128,
  even = 256,
};

/* What __builtin_expect says of `value`, or null. */
tree expected_value(tree value) {
  while (TREE_CODE(value) == SSA_NAME && gimple_assign_cast_p(SSA_NAME_DEF_STMT(value)))
    value = gimple_assign_rhs1(SSA_NAME_DEF_STMT(value));
  if (TREE_CODE(value) != SSA_NAME ||
      !gimple_call_builtin_p(SSA_NAME_DEF_STMT(value), BUILT_IN_EXPECT))
    return NULL_TREE;
  return gimple_call_arg(SSA_NAME_DEF_STMT(value), 1);
}

odds odds_of_test(const gcond *test, bool outcome) {
  const tree_code code = gimple_cond_code(test);
  if (code != EQ_EXPR && code != NE_EXPR)
    return even;
  const bool if_equal = outcome == (code == EQ_EXPR);
  tree left = gimple_cond_lhs(test);
  tree right = gimple_cond_rhs(test);
  if (tree expected = expected_value(left))
    return (tree_int_cst_equal(expected, right) != 0) == if_equal ? even : hardly_ever;
  /* Pointers are mostly not null, and values mostly differ; a test of a flag says nothing. */
  return if_equal && (POINTER_TYPE_P(TREE_TYPE(left)) || !integer_zerop(right)) ? less_often : even;
}

bool ends_badly(basic_block block) {
  const gimple *last = gsi_stmt(gsi_last_nondebug_bb(block));
  return last && is_gimple_call(last) && gimple_call_noreturn_p(last);
}

} // namespace

unsigned guess_odds(edge way) {
  if ((way->flags & EDGE_EH) || (way->dest->index != EXIT_BLOCK && ends_badly(way->dest)))
    return hardly_ever;
  odds guess = even;
  if (way->flags & (EDGE_TRUE_VALUE | EDGE_FALSE_VALUE))
    guess =
        odds_of_test(as_a<gcond *>(gsi_stmt(gsi_last_bb(way->src))), way->flags & EDGE_TRUE_VALUE);
  return loop_exit_edge_p(way->src->loop_father, way) ? std::min(guess, seldom) : guess;
}

} // namespace papiinstr
