/* Some code compiles only because inlining makes a value constant: an immediate of an intrinsic or
 * of an asm, or the test before a call that must go away. Probes make a function look larger, so
 * GCC may no longer inline it. Those that such a constant passes through are inlined regardless. */
#ifndef PAPIINSTR_PLUGIN_CONSTANTS_H
#define PAPIINSTR_PLUGIN_CONSTANTS_H

#include "plugin/gcc.h"

namespace papiinstr {

class constant_carriers {
public:
  /* Before any function has probes. */
  explicit constant_carriers(const std::vector<cgraph_node *> &functions);

  /* Once all have theirs. */
  void keep_inlined();

private:
  struct weight {
    unsigned plain_size = 0, statements = 0;
    /* With the carriers that are inlined into it. */
    unsigned inlined_size = 0;
    uint64_t frame_bytes = 0;
    bool has_grown = false, is_open = false, is_settled = false, is_recursive = false;
  };

  const weight &settle(cgraph_node *function);

  std::vector<cgraph_node *> functions;
  std::unordered_map<cgraph_node *, weight> weights;
  /* The carriers, each with the largest size at which it is inlined. */
  std::unordered_map<cgraph_node *, unsigned> limits;
};

} // namespace papiinstr

#endif
