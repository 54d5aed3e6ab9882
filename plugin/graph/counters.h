/* The unit's inline counters: one static array that nothing aliases. An addition takes three forms.
 *
 * 1. At first it is a marker, a volatile store of the amount. That weighs a third of a load, an add
 *    and a store, so GCC inlines much as it would without the counters.
 * 2. All are spelled out before loops are optimized. Like gcov's, the counters then move into
 *    registers and leave the loops free to be vectorized.
 * 3. Last, lowering.h redirects each access to the running thread's copy. */
#ifndef PAPIINSTR_PLUGIN_GRAPH_COUNTERS_H
#define PAPIINSTR_PLUGIN_GRAPH_COUNTERS_H

#include "plugin/gcc.h"

namespace papiinstr {

/* With link-time optimization the compiler that optimizes may not have the plugin. */
bool lowers_counters_early();

class counters {
public:
  /* Returns the first of `count` new counters. */
  unsigned allocate(unsigned count);
  unsigned size() const {
    return allocated;
  }
  /* Null if nothing was allocated. */
  tree variable() const {
    return array;
  }
  /* No more can be allocated afterwards. */
  void define();

  /* `index` and `amount` are uint64_t values. */
  void add(gimple_seq *code, tree index, tree amount) const;
  tree read(gimple_seq *code, unsigned index) const;
  gimple_seq increment(unsigned index) const;

  /* Once for each function, and for all its markers together: one that was left would seem to
   * overwrite a sum. Accesses stay volatile outside the blocks that may use registers. */
  void spell_out_additions(const std::function<bool(basic_block)> &may_use_registers) const;

private:
  bool is_marker(const gimple *statement) const;

  tree array = NULL_TREE;
  unsigned allocated = 0;
};

} // namespace papiinstr

#endif
