/* The code of a probe under measure=auto, which counts every call and may skip the hooks:
 *
 *     state = null;
 *     if (++calls_counter says that no skips are left) state = enter(slot, stack);
 *     ...
 *     if (state) leave(state);
 *
 * On x86-64 a skipped call costs 6 instructions.
 * It replaces the markers of graph/counters.h once GCC has inlined and optimized. */
#ifndef PAPIINSTR_PLUGIN_GATE_H
#define PAPIINSTR_PLUGIN_GATE_H

#include "plugin/detours.h"
#include "plugin/graph/counters.h"
#include "plugin/unit.h"

namespace papiinstr {

/* Belongs to the function that is current when it is made. Each method puts code before a marker.
 */
class gates {
public:
  gates(const unit &owner, const std::vector<marker> &markers);

  /* `base` is the address of the thread's counters. */
  void open(const marker &at, unsigned site, tree base);
  void close(const marker &at);
  void ask(const marker &at);

private:
  tree state_of(const marker &at);

  const unit &owner;
  const detours ways;
  std::unordered_map<tree, tree> states; /* by the markers' token */
};

} // namespace papiinstr

#endif
