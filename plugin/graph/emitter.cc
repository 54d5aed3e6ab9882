#include "plugin/graph/emitter.h"

#include "plugin/trees.h"

namespace papiinstr {

static void assign(gimple_seq *code, tree target, tree value) {
  gimple_seq_add_stmt(code, gimple_build_assign(target, value));
}

step_emitter::step_emitter(const unit &owner, const counters &all, const pi_layout &layout,
                           unsigned first_counter, tree token, tree key)
    : owner(owner), all(all), layout(layout), first_counter(first_counter), token(token), key(key),
      path(create_tmp_reg(uint64_type_node)), rounds(create_tmp_reg(uint64_type_node)) {}

tree step_emitter::path_plus(gimple_seq *code, uint64_t constant) const {
  return compute(code, PLUS_EXPR, path, word(constant));
}

tree step_emitter::key_of(gimple_seq *code, const pi_step &step) const {
  return path_plus(code, step.operand + 1 + (step.kind == PI_STEP_MAY_LEAVE ? PI_PATH_PARTIAL : 0));
}

void step_emitter::count_path(gimple_seq *code, const pi_step &step) const {
  const unsigned first = first_counter + layout.first_path_counter;
  if (layout.store == PI_PATHS_IN_ARRAY)
    all.add(code, path_plus(code, first + step.operand), word(1));
  else
    all.count_in_cache(code, first, key_of(code, step));
}

void step_emitter::emit_measured(gimple_seq *code, const pi_step &step) const {
  tree value = key_of(code, step);
  if (step.kind == PI_STEP_END_PATH)
    owner.call_hook(code, PI_HOOK(end_path), NULL_TREE, {token, value});
  else if (step.kind == PI_STEP_RETURN)
    assign(code, key, value);
  else
    assign(code, word_at(token, offsetof(pi_token, partial_path), uint64_type_node), value);
}

void step_emitter::branch(gimple_seq *code, tree_code comparison, tree variable, uint64_t constant,
                          gimple_seq taken, gimple_seq otherwise) {
  gimple *marker = gimple_build_nop();
  gimple_seq_add_stmt(code, marker);
  gcond *test = gimple_build_cond(comparison, variable, word(constant), NULL_TREE, NULL_TREE);
  branches.push_back({marker, test, taken, otherwise});
}

void step_emitter::leave_loop(gimple_seq *code, const pi_step &step) {
  gimple_seq settle = nullptr;
  count_path(&settle, step);
  all.add(&settle, word(first_counter + step.counter),
          compute(&settle, MINUS_EXPR, rounds, word(1)));
  assign(&settle, path, word(step.value));
  branch(code, NE_EXPR, rounds, 0, settle, nullptr);
}

void step_emitter::end_round(gimple_seq *code, const pi_step &step) {
  const unsigned first = first_counter + layout.first_path_counter;
  gimple_seq any = nullptr;
  count_path(&any, step);
  branch(code, EQ_EXPR, path, step.value, all.increment(first + step.value + step.operand), any);
}

void step_emitter::emit(gimple_seq *code, const pi_step &step) {
  switch (step.kind) {
  case PI_STEP_COUNT:
    all.add(code, word(first_counter + step.operand), word(1));
    break;
  case PI_STEP_START_NODE:
    owner.call_hook(code, PI_HOOK(start_node), NULL_TREE, {token, word(step.operand)});
    break;
  case PI_STEP_SET_PATH:
    assign(code, path, word(step.operand));
    break;
  case PI_STEP_ADD_PATH:
    gimple_seq_add_stmt(code, gimple_build_assign(path, PLUS_EXPR, path, word(step.operand)));
    break;
  case PI_STEP_END_PATH:
  case PI_STEP_RETURN:
  case PI_STEP_MAY_LEAVE:
    if (layout.store == PI_PATHS_MEASURED)
      emit_measured(code, step);
    else
      count_path(code, step);
    break;
  case PI_STEP_END_ROUND:
    end_round(code, step);
    break;
  case PI_STEP_RESUME:
    owner.call_hook(code, PI_HOOK(end_path), NULL_TREE, {token, word(PI_NO_PATH)});
    break;
  case PI_STEP_ENTER_LOOP:
    assign(code, rounds, word(0));
    break;
  case PI_STEP_ROUND:
    gimple_seq_add_stmt(code, gimple_build_assign(rounds, PLUS_EXPR, rounds, word(1)));
    break;
  case PI_STEP_LEAVE_LOOP:
    leave_loop(code, step);
  }
}

void step_emitter::emit(gimple_seq *code, const pi_steps &steps) {
  for (uint32_t i = 0; i < steps.count; i++)
    emit(code, steps.steps[i]);
}

void step_emitter::finish() {
  for (const pending_branch &next : branches)
    branch_before(next.marker, next.test, profile_probability::uninitialized(), next.taken,
                  next.otherwise);
}

} // namespace papiinstr
