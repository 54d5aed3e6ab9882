#include "plugin/gate.h"

#include "plugin/frame.h"
#include "plugin/machine.h"
#include "plugin/rare_calls.h"
#include "plugin/trees.h"

namespace papiinstr {

namespace {

void rarely(const marker &at, tree_code comparison, tree value, gimple_seq code) {
  branch_before(at.statement, compare_with_zero(comparison, value),
                profile_probability::very_unlikely(), code);
}

/* Between a token and a state. */
tree flipped(gimple_seq *code, tree type, tree value) {
  tree bits = converted(code, uint64_type_node, value);
  return converted(code, type, compute(code, BIT_XOR_EXPR, bits, word(UINT64_MAX)));
}

} // namespace

tree gates::state_of(const marker &at) {
  tree &state = states[at.value];
  if (!state)
    state = create_tmp_reg(long_integer_type_node);
  return state;
}

void gates::open(const marker &at, unsigned site, tree base) {
  tree state = state_of(at);
  tree mask = owner.slot_field(site, offsetof(pi_slot, skip_mask), TREE_TYPE(state));
  gimple_seq code = gimple_build_assign(state, mask);
  tree skips = increment_and_mask(&code, base, at.offset(), state);
  insert_before(at.statement, code);

  code = nullptr;
  tree stack = read_frame_address(&code), token = temporary(ptr_type_node);
  mark_as_rare(owner.call_hook(&code, PI_HOOK(enter), token, {owner.slot_address(site), stack}));
  tree timed = flipped(&code, TREE_TYPE(state), token);
  gimple_seq_add_stmt(&code, gimple_build_assign(state, timed));
  rarely(at, EQ_EXPR, skips, code);
}

void gates::close(const marker &at) {
  gimple_seq code = nullptr;
  tree token = flipped(&code, ptr_type_node, state_of(at));
  mark_as_rare(owner.call_hook(&code, PI_HOOK(leave), NULL_TREE, {token}));
  rarely(at, LT_EXPR, state_of(at), code);
}

void gates::ask(const marker &at) {
  tree answer = create_tmp_reg(uint64_type_node);
  insert_before(at.statement, gimple_build_assign(answer, word(1)));
  gimple_seq code = nullptr;
  tree token = flipped(&code, ptr_type_node, state_of(at));
  tree field = word_at(token, offsetof(pi_token, close_first), uint64_type_node);
  gimple_seq_add_stmt(&code, gimple_build_assign(answer, field));
  rarely(at, LT_EXPR, state_of(at), code);
  tree output = TREE_VALUE(gimple_asm_output_op(as_a<gasm *>(at.statement), 0));
  insert_before(at.statement, gimple_build_assign(output, answer));
}

} // namespace papiinstr
