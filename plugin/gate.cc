#include "plugin/gate.h"

#include "plugin/frame.h"
#include "plugin/machine.h"
#include "plugin/rare_calls.h"
#include "plugin/simulate/places.h"
#include "plugin/trees.h"

namespace papiinstr {

namespace {

/* A simulated run closes no gate, so its code needs no tests. */
void rarely(const marker &at, tree is_due, gimple_seq code) {
  if (is_marked_for_simulation(cfun->decl))
    insert_before(at.statement, code);
  else
    branch_before(at.statement, compare_with_zero(NE_EXPR, is_due),
                  profile_probability::very_unlikely(), code);
}

/* `code` ends in `call`. */
void call_if(const marker &at, tree is_due, const gimple_seq &code, gcall *call) {
  if (!is_marked_for_simulation(cfun->decl))
    mark_as_rare(call);
  rarely(at, is_due, code);
}

} // namespace

gates::gates(const unit &owner, const std::vector<marker> &markers) : owner(owner) {
  std::vector<gimple *> probes;
  for (const marker &next : markers)
    if (next.kind == marker::OPEN || next.kind == marker::CLOSE)
      probes.push_back(next.statement);
  ways.keep_work_before(probes);
}

tree gates::state_of(const marker &at) {
  tree &state = states[at.value];
  if (!state)
    state = create_tmp_reg(ptr_type_node);
  return state;
}

/* A detour would rather have the state in memory, as a register would have to be saved. */
void gates::open(const marker &at, unsigned site, tree base) {
  tree state = state_of(at);
  gimple_seq code = gimple_build_assign(state, null_pointer_node);
  if (ways.suit(at.statement)) {
    tree stack = read_frame_address(&code);
    insert_before(at.statement, code);
    return ways.put_before(at.statement,
                           {"incq %c3(%2)\n\tjns",
                            "cmpb $0, %4\n\tjne 1b\n\tlea %5, %%r11\n\tlea %6, %%r10",
                            "cmpq $1, %c7(%%r11)\n\tje 1b\n\tmov %%r11, %0"},
                           {{"=m*r", state}},
                           {{"0", state},
                            {"r", base},
                            {"i", word(at.offset())},
                            {"m", owner.field(offsetof(pi_unit, paused), char_type_node)},
                            {"m", owner.slot_field(site, 0, char_type_node)},
                            {"m", word_at(stack, 0, char_type_node)},
                            {"i", word(offsetof(pi_token, inert))},
                            {"m", owner.field(PI_HOOK(enter), ptr_type_node)}});
  }
  tree is_due = count_at_gate(&code, base, at.offset());
  insert_before(at.statement, code);

  code = nullptr;
  tree stack = read_frame_address(&code);
  call_if(at, is_due, code,
          owner.call_hook(&code, PI_HOOK(enter), state, {owner.slot_address(site), stack}));
}

void gates::close(const marker &at) {
  tree state = state_of(at);
  if (ways.suit(at.statement))
    return ways.put_before(at.statement, {"cmpq $0, %0\n\tjne", "mov %0, %%r11", ""}, {},
                           {{"m*r", state}, {"m", owner.field(PI_HOOK(leave), ptr_type_node)}});
  gimple_seq code = nullptr;
  call_if(at, state, code, owner.call_hook(&code, PI_HOOK(leave), NULL_TREE, {state}));
}

void gates::ask(const marker &at) {
  tree answer = create_tmp_reg(uint64_type_node);
  insert_before(at.statement, gimple_build_assign(answer, word(1)));
  tree field = word_at(state_of(at), offsetof(pi_token, close_first), uint64_type_node);
  rarely(at, state_of(at), gimple_build_assign(answer, field));
  tree output = TREE_VALUE(gimple_asm_output_op(as_a<gasm *>(at.statement), 0));
  insert_before(at.statement, gimple_build_assign(output, answer));
}

} // namespace papiinstr
