#include "plugin/graph/path_cache.h"

#include "common/graph/layout.h"
#include "plugin/machine.h"
#include "plugin/rare_calls.h"
#include "plugin/trees.h"

namespace papiinstr {

/* if (record->key != key) path_miss(slot, row, key); else record->count++; */
void expand_cache_lookup(const unit &owner, unsigned site, const marker &lookup, tree base) {
  tree key = lookup.value;
  gimple_seq code = nullptr;
  tree hash = compute(&code, MULT_EXPR, key, word(PI_PATH_CACHE_MULTIPLIER));
  tree index = compute(&code, RSHIFT_EXPR, hash, word(64 - PI_PATH_CACHE_BITS));
  tree row = compute(&code, POINTER_PLUS_EXPR, base,
                     compute(&code, MULT_EXPR, index, word(2 * sizeof(uint64_t))));
  const size_t start = lookup.offset();
  tree record = compute(&code, POINTER_PLUS_EXPR, row, load(&code, volatile_word_at(row, start)));
  tree cached = load(&code, volatile_word_at(record, start + PI_PATH_RECORD_KEY));
  insert_before(lookup.statement, code);

  gimple_seq miss = nullptr, hit = nullptr;
  tree own = compute(&miss, POINTER_PLUS_EXPR, row, size_int(start));
  mark_as_rare(
      owner.call_hook(&miss, PI_HOOK(path_miss), NULL_TREE, {owner.slot_address(site), own, key}));
  add_to_word(&hit, record, start + PI_PATH_RECORD_COUNT, word(1));
  branch_before(lookup.statement, gimple_build_cond(NE_EXPR, cached, key, NULL_TREE, NULL_TREE),
                profile_probability::very_unlikely(), miss, hit);
}

} // namespace papiinstr
