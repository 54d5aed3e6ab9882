/* How a function finds the running thread's copy of the unit's counters.
 *
 * An executable keeps the address in a thread-local variable of the unit's own. It starts as that
 * of the static array, so it can be read anywhere without a test, and ties up no register across
 * calls. A function asks the runtime for the thread's copy on entry, unless all its callers have.
 *
 * A shared object can afford no thread-local variable, and an ifunc resolver may run before there
 * are any. They look the address up on entry, as common/abi.h describes. */
#ifndef PAPIINSTR_PLUGIN_GRAPH_THREAD_COPY_H
#define PAPIINSTR_PLUGIN_GRAPH_THREAD_COPY_H

#include "plugin/unit.h"

namespace papiinstr {

class thread_copy {
public:
  /* `array` is the static array. */
  thread_copy(const unit &owner, tree array);

  /* Reads the call graph. Once `inlined`, it is final, and callers can vouch for callees. */
  void survey(bool inlined);

  /* The rest concerns the current function. Whether it accessed counters when surveyed: */
  bool has_counters() const;
  /* Whether a callee relies on it to ask for the thread's copy. */
  bool vouches() const;
  void start_function();
  /* Appends code that gives the address. It holds until the next call. */
  tree address(gimple_seq *code) const;
  /* Adds the code that asks the runtime. */
  void finish_function() const;

private:
  bool callers_vouch_for(cgraph_node *function) const;
  basic_block fetch_at(gimple *marker) const;
  tree ask_runtime(gimple_seq *code, tree target) const;
  void look_up_in_table(gimple *marker) const;

  const unit &owner;
  tree array;
  tree own_address = NULL_TREE, is_attached = NULL_TREE; /* thread-local */
  tree looked_up = NULL_TREE; /* a local variable, if the table is used */
  std::unordered_set<unsigned> counting, in_resolvers, vouched_for, vouching; /* DECL_UIDs */
};

} // namespace papiinstr

#endif
