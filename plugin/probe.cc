#include "plugin/probe.h"

#include "common/profile.h"
#include "plugin/cleanups.h"
#include "plugin/frame.h"
#include "plugin/trees.h"

namespace papiinstr {

probe::probe(const unit &owner, unsigned site, tree path_key)
    : owner(&owner), site(site),
      is_valued(owner.site_at(site).profile & (PI_HAS_ITEMS | PI_HAS_VALUE)),
      token_variable(create_tmp_reg(ptr_type_node)), path_key(path_key) {}

probe::probe(const counters &all, unsigned calls_counter)
    : gate_counters(&all), calls_counter(calls_counter), token_variable(all.new_token()) {}

gimple_seq probe::enter() const {
  if (gate_counters)
    return gate_counters->open(calls_counter, token_variable);
  gimple_seq code = nullptr;
  tree stack = read_frame_address(&code);
  tree slot = owner->slot_address(site);
  if (path_key)
    owner->call_hook(&code, PI_HOOK(enter_graph), token_variable, {slot, stack, word(first_node)});
  else
    owner->call_hook(&code, is_valued ? PI_HOOK(enter_valued) : PI_HOOK(enter), token_variable,
                     {slot, stack});
  return code;
}

gimple_seq probe::leave_with(tree key) const {
  if (gate_counters)
    return gate_counters->close(calls_counter, token_variable);
  gimple_seq code = nullptr;
  if (path_key)
    owner->call_hook(&code, PI_HOOK(leave_graph), NULL_TREE, {token_variable, key});
  else
    owner->call_hook(&code, is_valued ? PI_HOOK(leave_valued) : PI_HOOK(leave), NULL_TREE,
                     {token_variable});
  return code;
}

gimple_seq probe::leave() const {
  return leave_with(path_key);
}

gimple_seq probe::leave_by_exception() const {
  return leave_with(word(PI_NO_PATH));
}

tree probe::wants_to_close_first(gimple_seq *code) const {
  if (gate_counters)
    return counters::ask(code, token_variable);
  /* Volatile, for the reason in hook_loads.h. */
  return load(code, volatile_word_at(token_variable, offsetof(pi_token, close_first)));
}

void wrap_body(const probe &body) {
  insert_at_entry(body.enter());
  for (gimple *way_out : returns_of_current_function())
    insert_before(way_out, body.leave());
  add_function_cleanup([&] { return body.leave_by_exception(); });
}

void wrap_call(gcall *call, const probe &around) {
  insert_before(call, around.enter());
  insert_after(call, around.leave());
  add_call_cleanup(call, [&] { return around.leave_by_exception(); });
}

} // namespace papiinstr
