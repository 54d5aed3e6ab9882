#include "plugin/graph/counters.h"

#include "plugin/trees.h"

namespace papiinstr {

bool lowers_counters_early() {
  return flag_generate_lto;
}

/* A uint64_t that shares no alias set with the program's data. */
static tree counter_type() {
  tree type = build_distinct_type_copy(uint64_type_node);
  TYPE_ALIAS_SET(type) = new_alias_set();
  return type;
}

unsigned counters::allocate(unsigned count) {
  if (count && !array) {
    array = declare_variable("papiinstr.counters", build_array_type(counter_type(), NULL_TREE));
    DECL_NONALIASED(array) = !lowers_counters_early();
    /* These two stop GCC from counting on more alignment than a thread's copy has. */
    DECL_USER_ALIGN(array) = 1;
    DECL_PRESERVE_P(array) = 1;
  }
  allocated += count;
  return allocated - count;
}

void counters::define() {
  if (array)
    define_words(array, allocated);
}

tree counters::element(tree index) const {
  return build4(ARRAY_REF, TREE_TYPE(TREE_TYPE(array)), array, index, NULL_TREE, NULL_TREE);
}

void counters::add(gimple_seq *code, tree index, tree amount) const {
  tree sum = compute(code, PLUS_EXPR, load(code, element(index)), amount);
  gimple_seq_add_stmt(code, gimple_build_assign(element(index), sum));
}

gimple_seq counters::increment(unsigned index) const {
  gimple_seq code = nullptr;
  add(&code, word(index), word(1));
  return code;
}

void counters::count_in_cache(gimple_seq *code, unsigned first, tree key) const {
  tree marker = element(word(first));
  TREE_THIS_VOLATILE(marker) = TREE_SIDE_EFFECTS(marker) = 1;
  gimple_seq_add_stmt(code, gimple_build_assign(marker, key));
}

std::optional<counters::cache> counters::cache_counted_by(const gimple *statement) const {
  if (!gimple_assign_single_p(statement) || !TREE_THIS_VOLATILE(gimple_assign_lhs(statement)))
    return std::nullopt;
  poly_int64 offset = 0;
  if (get_addr_base_and_unit_offset(gimple_assign_lhs(statement), &offset) != array)
    return std::nullopt;
  const unsigned first = offset.coeffs[0] / sizeof(uint64_t);
  return cache{first, site_of_cache.at(first)};
}

} // namespace papiinstr
