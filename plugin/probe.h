/* A pair of calls to the hooks that enter and leave. */
#ifndef PAPIINSTR_PLUGIN_PROBE_H
#define PAPIINSTR_PLUGIN_PROBE_H

#include "plugin/unit.h"

namespace papiinstr {

/* Belongs to the function that is current when it is made. Each call returns new statements. */
class probe {
public:
  /* With a `path_key` it uses enter_graph and leave_graph. The key is a constant, or a variable
   * that is set before each return and each tail call. */
  probe(const unit &owner, unsigned site, tree path_key = NULL_TREE);

  gimple_seq enter() const;
  gimple_seq leave() const;
  gimple_seq leave_by_exception() const;

  /* The variable that holds the `struct pi_token *`. */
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

  const unit *owner;
  unsigned site;
  uint32_t first_node = 0;
  tree token_variable, path_key;
};

/* Opens the probe on entry to the current function, and closes it on every way out. */
void wrap_body(const probe &body);
void wrap_call(gcall *call, const probe &around);

} // namespace papiinstr

#endif
