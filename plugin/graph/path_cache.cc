#include "plugin/graph/path_cache.h"

#include "common/graph/layout.h"
#include "plugin/machine.h"
#include "plugin/rare_calls.h"
#include "plugin/trees.h"

namespace papiinstr {

/* if (pair->key != key) path_miss(slot, pair, key); else pair->count++; */
void expand_cache_lookup(const unit &owner, unsigned site, const marker &lookup, tree base) {
  tree key = lookup.value;
  gimple_seq code = nullptr;
  tree hash = compute(&code, MULT_EXPR, key, word(PI_PATH_CACHE_MULTIPLIER));
  tree index = compute(&code, RSHIFT_EXPR, hash, word(64 - PI_PATH_CACHE_BITS));
  tree row = compute(&code, POINTER_PLUS_EXPR, base,
                     compute(&code, MULT_EXPR, index, word(2 * sizeof(uint64_t))));
  const size_t start = lookup.offset();
  tree cached = load(&code, word_at(row, start, uint64_type_node));
  insert_before(lookup.statement, code);

  gimple_seq miss = nullptr, hit = nullptr;
  tree pair = compute(&miss, POINTER_PLUS_EXPR, row, size_int(start));
  mark_as_rare(
      owner.call_hook(&miss, PI_HOOK(path_miss), NULL_TREE, {owner.slot_address(site), pair, key}));
  add_to_word(&hit, row, start + sizeof(uint64_t), word(1));
  branch_before(lookup.statement, gimple_build_cond(NE_EXPR, cached, key, NULL_TREE, NULL_TREE),
                profile_probability::very_unlikely(), miss, hit);
}

} // namespace papiinstr
