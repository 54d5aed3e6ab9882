/* Which functions are too short to time, whatever their arguments. Under measure=auto these get a
 * counter alone, which leaves their callers' loops free to be vectorized. A call of one takes well
 * under 5 us even if every load misses the caches. A page fault can take longer, so one that may
 * have them is short only if it can be inlined: otherwise no vectorized loop is at stake. */
#ifndef PAPIINSTR_PLUGIN_BREVITY_H
#define PAPIINSTR_PLUGIN_BREVITY_H

#include "plugin/gcc.h"

namespace papiinstr {

/* An upper bound for one call, callees included. */
struct call_cost {
  unsigned steps = 0; /* on the longest path; a step is about a cycle */
  unsigned chain = 0; /* loads that each wait for the one before */
  /* Why a call may take long, to follow "it"; null if it cannot. */
  const char *why_long = nullptr;
  unsigned stored_chain = 0; /* the longest whose result is left in memory */
  bool may_fault = false;    /* it uses memory at an address that varies */
};

class brevity {
public:
  /* Ask before any function has probes. */
  const call_cost &cost_of(cgraph_node *function);
  /* By the block's index. The rest end in an abort, an exception or a jump, and do not count. */
  std::vector<bool> blocks_that_return(function *body);

private:
  bool can_return(tree callee);
  bool can_be_passed(basic_block block);

  std::unordered_map<cgraph_node *, bool> returning;
  std::unordered_map<cgraph_node *, call_cost> known;
};

} // namespace papiinstr

#endif
