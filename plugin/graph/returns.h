/* Which calls are sure to return. Every other call costs a counter, to tell how often it did. */
#ifndef PAPIINSTR_PLUGIN_GRAPH_RETURNS_H
#define PAPIINSTR_PLUGIN_GRAPH_RETURNS_H

#include "plugin/gcc.h"

#include "common/graph/graph.h"

namespace papiinstr {

class returning_calls {
public:
  /* Reads the functions before any of them has probes. */
  explicit returning_calls(const std::vector<cgraph_node *> &functions);

  /* The call may be made as a jump, after which no probe of its caller runs. */
  void may_be_jump(const gimple *call) {
    jumps.insert(call);
  }

  /* For a statement of the current function. */
  pi_calls classify(gimple *statement) const;

private:
  std::unordered_set<cgraph_node *> returning;
  std::unordered_set<const gimple *> jumps;
};

} // namespace papiinstr

#endif
