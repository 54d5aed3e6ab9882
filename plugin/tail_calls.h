/* A probe after a call stops it from being a jump, and a program that loops through tail calls
 * would run out of stack. Such a call gets a second copy, before which the probes close:
 *
 *     if (token->close_first) { leave(token); return g(x); }
 *     r = g(x); leave(token); return r;
 *
 * The runtime asks for it only deep in recursion, so other call paths are the same at every -O
 * level. */
#ifndef PAPIINSTR_PLUGIN_TAIL_CALLS_H
#define PAPIINSTR_PLUGIN_TAIL_CALLS_H

#include "plugin/probe.h"

namespace papiinstr {

struct tail_call {
  gcall *call;
  /* What the source runs after the call: assignments to locals, and last the return. */
  std::vector<gimple *> rest;
  /* `rest` then only has the effect of the source, whose way out depends on the result. */
  bool skips_branches = false;
  /* The graph's probes from the call to the return, which the second copy runs beforehand. */
  gimple_seq skipped_probes = nullptr;
  /* For a function with no token to ask: code that sets `is_deep` to 0 or 1, and code for after the
   * call. */
  gimple_seq depth_test = nullptr, after_return = nullptr;
  tree is_deep = NULL_TREE;
};

/* For each function, the tail calls that may be part of a cycle. */
using tail_call_map = std::unordered_map<cgraph_node *, std::vector<tail_call>>;

/* Reads the functions before any of them has probes. */
tail_call_map find_tail_calls(const std::vector<cgraph_node *> &functions);

/* For a site that has code after the call and no token to ask. */
void add_depth_test(tail_call &tail, counters &all, unsigned site);

/* Adds the second copy. `open` lists the probes around the call, innermost first; their other
 * code is in place. With none, only the second copy ever runs. */
void keep_as_jump(const tail_call &tail, const std::vector<probe> &open);

} // namespace papiinstr

#endif
