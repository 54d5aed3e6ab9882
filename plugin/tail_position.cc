#include "plugin/tail_position.h"

namespace papiinstr {
namespace {

/* Bounds the search from one call, which could otherwise circle in an empty loop. */
constexpr int most_blocks_after_call = 64;

bool does_nothing(const gimple *statement) {
  const enum gimple_code code = gimple_code(statement);
  return code == GIMPLE_LABEL || code == GIMPLE_DEBUG || code == GIMPLE_PREDICT ||
         code == GIMPLE_NOP || gimple_clobber_p(statement) ||
         gimple_call_internal_p(statement, IFN_ASAN_MARK);
}

bool is_local(tree value) {
  return is_gimple_val(value) ||
         (auto_var_in_fn_p(value, cfun->decl) && !TREE_THIS_VOLATILE(value));
}

bool touches_only_locals(const gimple *statement) {
  if (!is_gimple_assign(statement))
    return false;
  for (unsigned i = 0; i < gimple_num_ops(statement); i++)
    if (!is_local(gimple_op(statement, i)))
      return false;
  return true;
}

/* Runs the code after a call on an assumed result, through copies and comparisons with zero. */
class rehearsal {
public:
  /* Stands for a result of which we know only that it is not zero. */
  static tree any_but_zero() {
    return error_mark_node;
  }

  rehearsal(gcall *call, tree assumed) : call(call), values{{gimple_call_lhs(call), assumed}} {}

  /* Null if it is not known, or if the code does anything else. */
  tree returned_value() {
    gimple_stmt_iterator at = gsi_for_stmt(call);
    gsi_next(&at);
    for (int blocks = 0; blocks < most_blocks_after_call; blocks++) {
      edge onward = find_fallthru_edge(gsi_bb(at)->succs);
      for (; !gsi_end_p(at); gsi_next(&at)) {
        gimple *statement = gsi_stmt(at);
        if (const greturn *exit = dyn_cast<greturn *>(statement))
          return value_of(gimple_return_retval(exit));
        if (const gcond *test = dyn_cast<gcond *>(statement))
          onward = edge_taken(test);
        else if (!does_nothing(statement) && !copy(statement))
          return NULL_TREE;
      }
      if (!onward)
        break;
      at = gsi_start_bb(onward->dest);
    }
    return NULL_TREE;
  }

private:
  tree value_of(tree operand) {
    return operand && TREE_CODE(operand) == INTEGER_CST ? operand : values[operand];
  }

  bool copy(const gimple *statement) {
    if (!touches_only_locals(statement) ||
        !(gimple_assign_single_p(statement) || gimple_assign_cast_p(statement)))
      return false;
    tree value = value_of(gimple_assign_rhs1(statement));
    values[gimple_assign_lhs(statement)] = value;
    /* A conversion keeps 0 and 1 as they are, but may not keep other values. */
    return value &&
           (gimple_assign_single_p(statement) || integer_zerop(value) || integer_onep(value));
  }

  edge edge_taken(const gcond *test) {
    tree value = value_of(gimple_cond_lhs(test));
    const tree_code comparison = gimple_cond_code(test);
    if (!value || !integer_zerop(gimple_cond_rhs(test)) ||
        (comparison != EQ_EXPR && comparison != NE_EXPR))
      return nullptr;
    edge if_true = nullptr, if_false = nullptr;
    extract_true_false_edges_from_block(gimple_bb(test), &if_true, &if_false);
    return integer_zerop(value) == (comparison == EQ_EXPR) ? if_true : if_false;
  }

  gcall *call;
  std::unordered_map<tree, tree> values;
};

} // namespace

bool throws_straight_out(gimple *call) {
  int pad = lookup_stmt_eh_lp(call);
  while (pad > 0) {
    tree label = get_eh_landing_pad_from_number(pad)->post_landing_pad;
    gimple_stmt_iterator at = gsi_start_bb(label_to_block(cfun, label));
    while (!gsi_end_p(at) && does_nothing(gsi_stmt(at)))
      gsi_next(&at);
    if (gsi_end_p(at) || !is_a<gresx *>(gsi_stmt(at)))
      return false;
    pad = lookup_stmt_eh_lp(gsi_stmt(at));
  }
  return pad == 0;
}

std::vector<gimple *> straight_way_out(gcall *call) {
  std::vector<gimple *> rest;
  gimple_stmt_iterator at = gsi_for_stmt(call);
  gsi_next(&at);
  for (int blocks = 0; blocks < most_blocks_after_call; blocks++) {
    for (; !gsi_end_p(at); gsi_next(&at)) {
      gimple *statement = gsi_stmt(at);
      /* A way out on which a variable's life does not end makes -Wdangling-pointer see a fault. */
      if (gimple_clobber_p(statement) && DECL_P(gimple_assign_lhs(statement)))
        rest.push_back(statement);
      if (does_nothing(statement))
        continue;
      rest.push_back(statement);
      if (is_a<greturn *>(statement))
        return rest;
      if (!touches_only_locals(statement))
        return {};
    }
    edge onward = find_fallthru_edge(gsi_bb(at)->succs);
    if (!onward)
      break;
    at = gsi_start_bb(onward->dest);
  }
  return {};
}

bool returns_result_unchanged(const gcall *call, const std::vector<gimple *> &rest) {
  tree result = gimple_call_lhs(call);
  tree returned = gimple_return_retval(as_a<greturn *>(rest.back()));
  if (!returned || !result)
    return !returned;
  if (TREE_CODE(result) == MEM_REF)
    result = TREE_OPERAND(result, 0);
  for (const gimple *statement : rest)
    if (is_gimple_assign(statement) && gimple_assign_rhs1(statement) == result &&
        (gimple_assign_single_p(statement) || gimple_assign_cast_p(statement)))
      result = gimple_assign_lhs(statement);
  return returned == result;
}

bool is_tested_and_returned(gcall *call) {
  tree result = gimple_call_lhs(call);
  tree type = TREE_TYPE(DECL_RESULT(cfun->decl));
  if (!result || !is_gimple_reg(result) || !(INTEGRAL_TYPE_P(type) || POINTER_TYPE_P(type)) ||
      DECL_BY_REFERENCE(DECL_RESULT(cfun->decl)) || !types_compatible_p(type, TREE_TYPE(result)))
    return false;
  const bool is_bool = TREE_CODE(type) == BOOLEAN_TYPE;
  tree for_zero = rehearsal(call, build_zero_cst(type)).returned_value();
  tree for_other =
      rehearsal(call, is_bool ? build_one_cst(type) : rehearsal::any_but_zero()).returned_value();
  return for_zero && for_other && integer_zerop(for_zero) &&
         (is_bool ? integer_onep(for_other) : for_other == rehearsal::any_but_zero());
}

} // namespace papiinstr
