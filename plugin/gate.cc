#include "plugin/gate.h"

#include "plugin/frame.h"
#include "plugin/machine.h"
#include "plugin/trees.h"

namespace papiinstr {

static void when(const marker &at, tree_code comparison, tree value, gimple_seq rare) {
  branch_before(at.statement, compare_with_zero(comparison, value),
                profile_probability::very_unlikely(), rare);
}

tree gates::variable_for(const marker &at) {
  tree &variable = variables[at.value];
  if (!variable)
    variable = create_tmp_reg(ptr_type_node);
  return variable;
}

tree gates::load_token(const marker &at) {
  gimple_seq code = nullptr;
  tree token = load(&code, variable_for(at));
  insert_before(at.statement, code);
  return token;
}

void gates::open(const marker &at, unsigned site, tree base) {
  gimple_seq code = gimple_build_assign(variable_for(at), null_pointer_node);
  tree mask = load(&code, owner.slot_field(site, offsetof(pi_slot, skip_mask)));
  tree skips = increment_and_test(&code, base, tree_to_uhwi(at.index) * sizeof(uint64_t), mask);
  insert_before(at.statement, code);

  code = nullptr;
  tree stack = read_frame_address(&code), token = temporary(ptr_type_node);
  owner.call_hook(&code, PI_HOOK(enter), token, {owner.slot_address(site), stack});
  gimple_seq_add_stmt(&code, gimple_build_assign(variable_for(at), token));
  when(at, EQ_EXPR, skips, code);
}

void gates::close(const marker &at) {
  gimple_seq code = nullptr;
  owner.call_hook(&code, PI_HOOK(leave), NULL_TREE, {load(&code, variable_for(at))});
  when(at, NE_EXPR, load_token(at), code);
}

void gates::ask(const marker &at) {
  tree answer = create_tmp_reg(uint64_type_node), token = load_token(at);
  insert_before(at.statement, gimple_build_assign(answer, word(1)));
  tree field = word_at(token, offsetof(pi_token, close_first), uint64_type_node);
  when(at, NE_EXPR, token, gimple_build_assign(answer, field));
  insert_before(at.statement, gimple_build_assign(gimple_assign_lhs(at.statement), answer));
}

} // namespace papiinstr
