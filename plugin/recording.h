/* What a site records of each call under items= and by=:
 *
 *     token = enter_valued(slot, frame address);
 *     token->items = an argument, or 0;   token->value = an argument, or PI_NO_VALUE;
 *     ... the body, or the call at a call site ...
 *     token->items = the result;          token->value = the result;
 *     leave_valued(token);
 *
 * So a call that is left in any other way has no items and no value. A site that only counts adds
 * its items to an inline counter. */
#ifndef PAPIINSTR_PLUGIN_RECORDING_H
#define PAPIINSTR_PLUGIN_RECORDING_H

#include "plugin/graph/counters.h"
#include "plugin/operand.h"

namespace papiinstr {

/* Belongs to the function that is current when it is made. */
class recording {
public:
  /* For `call`, or if that is null, the current function's body. Completes the description. */
  recording(site &of, gcall *call);

  /* Whether it has code after the last call of the body, or after the call at a call site. */
  bool waits_for_return() const;

  /* Around a body, before its probe is; around a call, after. */
  void store_in(tree token);
  void count_in(const counters &all, unsigned counter);

private:
  using sink = std::function<void(gimple_seq *code, tree value)>;

  void place(call_operand &operand, tree meanwhile, const sink &take);
  tree result_of_call();

  gcall *call;
  std::optional<call_operand> items, value;
};

} // namespace papiinstr

#endif
