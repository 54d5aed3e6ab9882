#include "plugin/graph/path_cache.h"

#include "common/graph/layout.h"
#include "plugin/trees.h"

namespace papiinstr {
namespace {

constexpr char marker_text[] = "papiinstr.count_path";

bool is_lookup(const gimple *statement) {
  const auto *marker = dyn_cast<const gasm *>(statement);
  return marker && strcmp(gimple_asm_string(marker), marker_text) == 0;
}

/* if (pair->key != key) path_miss(slot, pair, key); else pair->count++; */
void expand(const unit &owner, gasm *marker) {
  const auto input = [&](unsigned i) { return TREE_VALUE(gimple_asm_input_op(marker, i)); };
  tree cache = input(0), slot = input(1), key = input(2);
  gimple_seq code = nullptr;
  tree hash = compute(&code, MULT_EXPR, key, word(PI_PATH_CACHE_MULTIPLIER));
  tree index = compute(&code, RSHIFT_EXPR, hash, word(64 - PI_PATH_CACHE_BITS));
  tree offset = compute(&code, MULT_EXPR, index, word(2 * sizeof(uint64_t)));
  tree pair = compute(&code, POINTER_PLUS_EXPR, load(&code, cache), offset);
  tree cached = load(&code, word_at(pair, 0, uint64_type_node));
  insert_before(marker, code);

  gimple_seq miss = nullptr;
  owner.call_hook(&miss, PI_HOOK(path_miss), NULL_TREE, {slot, pair, key});
  gimple_seq hit = nullptr;
  tree count = word_at(pair, sizeof(uint64_t), uint64_type_node);
  tree sum = compute(&hit, PLUS_EXPR, load(&hit, count), word(1));
  gimple_seq_add_stmt(&hit, gimple_build_assign(unshare_expr(count), sum));
  branch_before(marker, gimple_build_cond(NE_EXPR, cached, key, NULL_TREE, NULL_TREE),
                profile_probability::very_unlikely(), miss, hit);

  /* Or the scheduler could move a load that throws ahead of the count. */
  if (cfun->can_throw_non_call_exceptions)
    insert_before(marker, memory_barrier());
  gimple_stmt_iterator at = gsi_for_stmt(marker);
  gsi_remove(&at, true);
}

} // namespace

void count_in_cache(gimple_seq *code, tree counters, unsigned first, tree slot, tree key) {
  tree cache = build4(ARRAY_REF, TREE_TYPE(TREE_TYPE(counters)), counters, word(first), NULL_TREE,
                      NULL_TREE);
  vec<tree, va_gc> *inputs = nullptr;
  for (tree value : {build_fold_addr_expr(cache), slot, key})
    vec_safe_push(
        inputs, build_tree_list(build_tree_list(NULL_TREE, build_string(sizeof "r", "r")), value));
  gasm *marker = gimple_build_asm_vec(marker_text, inputs, nullptr, nullptr, nullptr);
  gimple_asm_set_volatile(marker, true);
  gimple_seq_add_stmt(code, marker);
}

void expand_cache_lookups(const unit &owner) {
  std::vector<gasm *> markers;
  for_each_statement([&](gimple *statement) {
    if (is_lookup(statement))
      markers.push_back(as_a<gasm *>(statement));
  });
  if (markers.empty())
    return;
  free_dominance_info(CDI_DOMINATORS);
  free_dominance_info(CDI_POST_DOMINATORS);
  /* Last first, so that splitting a block at each moves every statement only once. */
  for (; !markers.empty(); markers.pop_back())
    expand(owner, markers.back());
}

} // namespace papiinstr
