/* The unit's inline counters, and the markers that stand for their code while GCC optimizes.
 *
 * Most markers are volatile accesses of no bytes at their counter. GCC runs them as often as they
 * are written, but they alias nothing and weigh nothing, so it inlines as it would without them. A
 * marker with a value is a volatile asm: loop store motion would repeat a store of that value.
 *
 * sums.h takes markers out of loops, and lowering.h turns the rest into code. */
#ifndef PAPIINSTR_PLUGIN_GRAPH_COUNTERS_H
#define PAPIINSTR_PLUGIN_GRAPH_COUNTERS_H

#include "plugin/gcc.h"

namespace papiinstr {

struct marker {
  enum kind_type {
    ADD,   /* `value` to the counter */
    READ,  /* the counter into `value` */
    PATH,  /* counts the key `value` in the path cache that starts at the counter */
    OPEN,  /* counts a call and passes the gate; `value` is the gate's token */
    CLOSE, /* ends that call */
    ASK,   /* the token's close_first, into the asm's output; it has no counter */
  } kind;
  gimple *statement;
  tree index, value;

  bool has_fixed_index() const {
    return index && tree_fits_uhwi_p(index);
  }
  /* In bytes, if the index is fixed. */
  uint64_t offset() const {
    return tree_to_uhwi(index) * sizeof(uint64_t);
  }
  bool uses_counter() const {
    return kind != CLOSE && kind != ASK;
  }
};

class counters {
public:
  /* Returns the first of `count` new counters, which belong to `site`. */
  unsigned allocate(unsigned count, unsigned site);
  /* The same for a site's calls_counter and those after it. A gate has a word before them. */
  unsigned allocate_calls(unsigned count, unsigned site, bool is_gated);
  unsigned site_of(const marker &fixed) const;
  unsigned size() const {
    return allocated;
  }
  /* The static array, which serves until a thread has a copy. Null if nothing was allocated. */
  tree variable() const {
    return array;
  }
  /* No more can be allocated afterwards. */
  void define();

  /* These make markers. `index`, `amount` and `key` are uint64_t values. */
  void add(gimple_seq *code, tree index, tree amount) const;
  gimple_seq increment(unsigned index) const;
  tree read(gimple_seq *code, unsigned index) const;
  void count_in_cache(gimple_seq *code, unsigned first, tree key) const;

  /* A token is a variable of the current function. It ties a gate's markers together, so that
   * each inlined copy of them has its own. */
  tree new_token() const;
  gimple_seq open(unsigned index, tree token) const;
  gimple_seq close(unsigned index, tree token) const;
  static tree ask(gimple_seq *code, tree token);

  std::optional<marker> marker_at(gimple *statement) const;
  /* Of the current function, block by block. */
  std::vector<marker> markers() const;

private:
  tree place(unsigned index, tree type) const;
  tree index_of(tree reference) const;

  tree array = NULL_TREE;
  unsigned allocated = 0;
  std::map<unsigned, unsigned> site_from; /* by the first counter */
};

} // namespace papiinstr

#endif
