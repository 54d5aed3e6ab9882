#include "plugin/graph/loops.h"

#include "plugin/trees.h"

namespace papiinstr {
namespace {

/* Each counter in a register needs a PHI at each join, so a large switch would cost its square. */
constexpr unsigned most_blocks_worth_vectorizing = 64;

bool reads(const gimple *statement, tree array) {
  return array && is_gimple_assign(statement) &&
         get_base_address(gimple_assign_rhs1(statement)) == array;
}

bool block_polls(basic_block block, tree array) {
  for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
    if (polls(gsi_stmt(at)) && !reads(gsi_stmt(at), array))
      return true;
  return false;
}

/* By the loop's number. */
std::vector<unsigned> count_exits() {
  std::vector<unsigned> exits(number_of_loops(cfun));
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, cfun) {
    for (unsigned i = 0; i < EDGE_COUNT(block->succs); i++)
      for (const class loop *left = block->loop_father;
           loop_outer(left) && !flow_bb_inside_loop_p(left, EDGE_SUCC(block, i)->dest);
           left = loop_outer(left))
        exits[left->num]++;
  }
  return exits;
}

/* The counter in `array` that the statement sets, or null. */
tree counter_set_by(const gimple *statement, tree array) {
  tree target = is_gimple_assign(statement) ? gimple_assign_lhs(statement) : NULL_TREE;
  return target && get_base_address(target) == array ? target : NULL_TREE;
}

bool is_fixed(tree counter) {
  return TREE_CODE(counter) != ARRAY_REF || TREE_CODE(TREE_OPERAND(counter, 1)) == INTEGER_CST;
}

/* What is entered abnormally must keep its first statement, and has calls anyway. */
void insert_at_head(basic_block head, gimple_seq code) {
  gimple_stmt_iterator at = gsi_after_labels(head);
  if (!bb_has_abnormal_pred(head))
    gsi_insert_seq_before(&at, code, GSI_SAME_STMT);
}

/* `omp simd` and `ivdep` let the vectorizer ignore dependences. Only a fixed counter in the loop's
 * own blocks is safe then: it becomes a reduction, or stops the vectorizer. */
void withdraw_independence(basic_block block, tree counter) {
  class loop *around = is_fixed(counter) ? loop_outer(block->loop_father) : block->loop_father;
  for (; around; around = loop_outer(around)) {
    around->safelen = 0;
    around->force_vectorize = false;
  }
}

} // namespace

bool polls(const gimple *statement) {
  if (const auto *assembly = dyn_cast<const gasm *>(statement))
    return gimple_asm_volatile_p(assembly) && gimple_asm_noutputs(assembly);
  if (gimple_call_builtin_p(statement, BUILT_IN_NORMAL)) {
    const built_in_function code = DECL_FUNCTION_CODE(gimple_call_fndecl(statement));
    return code >= BUILT_IN_ATOMIC_LOAD && code <= BUILT_IN_ATOMIC_LOAD_16;
  }
  return gimple_assign_single_p(statement) && !gimple_clobber_p(statement) &&
         TREE_THIS_VOLATILE(gimple_assign_rhs1(statement));
}

std::vector<basic_block> spinning_loops(tree array) {
  const std::vector<unsigned> exits = count_exits();
  std::vector<bool> polling(number_of_loops(cfun));
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, cfun) {
    if (loop_outer(block->loop_father) && block_polls(block, array))
      polling[block->loop_father->num] = true;
  }
  std::vector<basic_block> heads;
  FOR_EACH_BB_FN(block, cfun) {
    const class loop *around = block->loop_father;
    if (around->header == block && (polling[around->num] || !exits[around->num]))
      heads.push_back(block);
  }
  return heads;
}

std::function<bool(basic_block)> blocks_for_register_counters() {
  calculate_dominance_info(CDI_DOMINATORS);
  return [exits = count_exits()](basic_block block) {
    const class loop *around = block->loop_father;
    return loop_outer(around) && !bb_has_abnormal_pred(around->header) &&
           !cfun->can_throw_non_call_exceptions &&
           ((exits[around->num] == 1 && around->num_nodes <= most_blocks_worth_vectorizing) ||
            (around->latch && dominated_by_p(CDI_DOMINATORS, around->latch, block)));
  };
}

void store_counters_in_every_round(tree array) {
  std::vector<std::pair<basic_block, tree>> stores;
  for_each_statement([&](const gimple *statement) {
    tree counter = counter_set_by(statement, array);
    const class loop *around = gimple_bb(statement)->loop_father;
    if (counter && is_fixed(counter) && !TREE_THIS_VOLATILE(counter) && loop_outer(around) &&
        around->header != gimple_bb(statement))
      stores.emplace_back(around->header, counter);
  });
  for (const auto &[head, counter] : stores) {
    gimple_seq code = nullptr;
    tree same = load(&code, unshare_expr(counter));
    gimple_seq_add_stmt(&code, gimple_build_assign(unshare_expr(counter), same));
    insert_at_head(head, code);
  }
}

void guard_counters_in_loops(tree array) {
  for_each_statement([&](const gimple *statement) {
    if (tree counter = counter_set_by(statement, array))
      withdraw_independence(gimple_bb(statement), counter);
  });
  for (basic_block head : spinning_loops(array))
    insert_at_head(head, memory_barrier());
}

} // namespace papiinstr
