#include "plugin/graph/loops.h"

namespace papiinstr {
namespace {

bool block_polls(basic_block block) {
  for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
    if (polls(gsi_stmt(at)))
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

std::vector<basic_block> spinning_loops() {
  const std::vector<unsigned> exits = count_exits();
  std::vector<bool> polling(number_of_loops(cfun));
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, cfun) {
    if (loop_outer(block->loop_father) && block_polls(block))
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

} // namespace papiinstr
