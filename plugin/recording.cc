#include "plugin/recording.h"

#include "common/profile.h"
#include "plugin/trees.h"

namespace papiinstr {

recording::recording(site &of, gcall *call)
    : call(call), items(call_operand::find(of, call_operand::ITEMS, call)),
      value(call_operand::find(of, call_operand::VALUE, call)) {
  if (items)
    of.profile |= of.profile & PI_COUNT_ONLY ? PI_COUNTS_ROUNDS : PI_HAS_ITEMS;
  if (value) {
    of.profile |= PI_HAS_VALUE;
    of.value_type = value->describe();
  }
}

bool recording::waits_for_return() const {
  return (items && items->comes_with_return()) || (value && value->comes_with_return());
}

/* The source may ignore it. */
tree recording::result_of_call() {
  if (!gimple_call_lhs(call))
    gimple_call_set_lhs(call, create_tmp_reg(gimple_call_return_type(call)));
  return gimple_call_lhs(call);
}

/* `meanwhile` stands for an operand that comes with the return, and may be null. */
void recording::place(call_operand &operand, tree meanwhile, const sink &take) {
  gimple_seq code = nullptr;
  tree early = operand.read_on_entry(&code);
  if (early || meanwhile)
    take(&code, early ? early : meanwhile);
  if (code && call)
    insert_before(call, code);
  else if (code)
    insert_at_entry(code);
  if (early || (call && gimple_call_noreturn_p(call)))
    return;
  const auto on_return = [&](tree result) {
    gimple_seq late = nullptr;
    if (tree read = operand.read_on_return(&late, result))
      take(&late, read);
    return late;
  };
  if (call)
    insert_after(call, on_return(operand.is_result() ? result_of_call() : NULL_TREE));
  else
    for (gimple *way_out : returns_of_current_function())
      insert_before(way_out, on_return(is_a<greturn *>(way_out)
                                           ? gimple_return_retval(as_a<greturn *>(way_out))
                                           : NULL_TREE));
}

void recording::store_in(tree token) {
  const auto store_at = [token](size_t offset) {
    return [=](gimple_seq *code, tree read) {
      gimple_seq_add_stmt(code, gimple_build_assign(volatile_word_at(token, offset), read));
    };
  };
  if (items)
    place(*items, word(0), store_at(offsetof(pi_token, items)));
  if (value)
    place(*value, word(PI_NO_VALUE), store_at(offsetof(pi_token, value)));
}

void recording::count_in(const counters &all, unsigned counter) {
  if (items)
    place(*items, NULL_TREE,
          [&](gimple_seq *code, tree read) { all.add(code, word(counter), read); });
}

} // namespace papiinstr
