/* How a function finds the running thread's copy of the unit's counters.
 *
 * An executable keeps the address in a thread-local variable of the unit's own. It starts as that
 * of the static array, so it can be read anywhere without a test, and ties up no register across
 * calls. To fetch the copy is then to test whether the thread has one, and else ask the runtime.
 *
 * Code may run before there is a thread pointer: a static program's ifunc resolver, or a `_start`
 * of its own. So a function's first fetch asks whenever the unit has no runtime yet, and the stub
 * that answers then sees to a thread pointer.
 *
 * A shared object can afford no thread-local variable. It fetches the address into a local
 * variable, as common/abi.h describes.
 *
 * A function fetches on entry, unless all its callers have. It fetches again after each call that
 * leads to unknown code, from which a fiber may come back on another thread. */
#ifndef PAPIINSTR_PLUGIN_GRAPH_THREAD_COPY_H
#define PAPIINSTR_PLUGIN_GRAPH_THREAD_COPY_H

#include "plugin/detours.h"
#include "plugin/graph/counters.h"
#include "plugin/unit.h"

namespace papiinstr {

class thread_copy {
public:
  thread_copy(const unit &owner, const counters &all);

  /* Reads the call graph. Once `inlined`, it is final, and functions can rely on each other. */
  void survey(bool inlined);

  /* The rest concerns the current function. Whether it has any use for the counters: */
  bool concerns_function() const;
  /* Comes first, while the markers are in place. */
  void add_fetches();
  /* Appends code that gives the address. It holds until the next call. */
  tree address(gimple_seq *code) const;

private:
  using function_set = std::unordered_set<unsigned>; /* DECL_UIDs */

  bool callers_vouch_for(cgraph_node *function) const;
  bool calls_vouched_function(const gimple *statement) const;
  bool loses_copy(gimple *statement) const;
  bool needs_copy(gimple *statement) const;
  bool is_needed_before(basic_block block, bool afterwards,
                        std::vector<gimple *> *losses = nullptr) const;
  std::vector<bool> blocks_that_need_copy() const;
  void fetch_by_detour(const detours &ways, gimple *place, bool may_be_first) const;
  void fetch_at(gimple *place, bool may_be_first) const;
  tree ask_runtime(gimple_seq *code, tree target) const;
  void look_up_in_table(gimple *place) const;

  const unit &owner;
  const counters &all;
  tree own_address = NULL_TREE, lacks_copy = NULL_TREE; /* thread-local, or null */
  function_set counting, vouched_for, called_by_counting;
  function_set losing; /* may return on a thread that has not fetched its copy */

  /* Of the current function. */
  tree looked_up = NULL_TREE; /* a local variable, if the table is used */
  bool returns_with_copy = false;
};

} // namespace papiinstr

#endif
