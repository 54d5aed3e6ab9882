/* A probe: the code that opens a call and closes it. The life of a measured call is
 *
 *     token = enter(slot, frame address);
 *     ... the body, or the call at a call site ...
 *     leave(token);
 *
 * with a copy of `leave` on every way out: each return, an exception (cleanups.h), and a tail call
 * that has to be a jump (tail_calls.h). After a longjmp the runtime closes what was skipped. A
 * gated probe also counts, and may skip both hooks (gate.h). */
#ifndef PAPIINSTR_PLUGIN_PROBE_H
#define PAPIINSTR_PLUGIN_PROBE_H

#include "plugin/graph/counters.h"
#include "plugin/unit.h"

namespace papiinstr {

/* Belongs to the function that is current when it is made. Each call returns new statements. */
class probe {
public:
  /* With a `path_key` it uses enter_graph and leave_graph. The key is a constant, or a variable
   * that is set before each return and each tail call. */
  probe(const unit &owner, unsigned site, tree path_key = NULL_TREE);
  /* A gated one. */
  probe(const counters &all, unsigned calls_counter);

  gimple_seq enter() const;
  gimple_seq leave() const;
  gimple_seq leave_by_exception() const;
  /* Appends code that gives the token's close_first. */
  tree wants_to_close_first(gimple_seq *code) const;

  /* The variable that holds the `struct pi_token *`, unless the probe is gated. */
  tree token() const {
    return token_variable;
  }

  tree key() const {
    return path_key;
  }

  /* The node that enter_graph starts. */
  void start_at(uint32_t node) {
    first_node = node;
  }

private:
  gimple_seq leave_with(tree key) const;

  const unit *owner = nullptr;
  const counters *gate_counters = nullptr;
  unsigned site = 0, calls_counter = 0;
  uint32_t first_node = 0;
  bool is_valued = false;
  tree token_variable, path_key = NULL_TREE;
};

/* Opens the probe on entry to the current function, and closes it on every way out. */
void wrap_body(const probe &body);
void wrap_call(gcall *call, const probe &around);

} // namespace papiinstr

#endif
