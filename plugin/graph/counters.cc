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

static tree volatile_element(tree array, tree index) {
  tree element = build4(ARRAY_REF, TREE_TYPE(TREE_TYPE(array)), array, index, NULL_TREE, NULL_TREE);
  TREE_THIS_VOLATILE(element) = TREE_SIDE_EFFECTS(element) = 1;
  return element;
}

void counters::add(gimple_seq *code, tree index, tree amount) const {
  gimple_seq_add_stmt(code, gimple_build_assign(volatile_element(array, index), amount));
}

tree counters::read(gimple_seq *code, unsigned index) const {
  tree value = temporary(uint64_type_node);
  gimple_seq_add_stmt(code, gimple_build_assign(value, volatile_element(array, word(index))));
  return value;
}

gimple_seq counters::increment(unsigned index) const {
  gimple_seq code = nullptr;
  add(&code, word(index), word(1));
  return code;
}

bool counters::is_marker(const gimple *statement) const {
  return gimple_assign_single_p(statement) && TREE_THIS_VOLATILE(gimple_assign_lhs(statement)) &&
         get_base_address(gimple_assign_lhs(statement)) == array;
}

static void spell_out(gimple *marker, bool stays_volatile) {
  tree counter = unshare_expr(gimple_assign_lhs(marker));
  TREE_THIS_VOLATILE(counter) = TREE_SIDE_EFFECTS(counter) = stays_volatile;
  gimple_seq code = nullptr;
  tree before = load(&code, unshare_expr(counter));
  gimple_assign_set_rhs1(marker, compute(&code, PLUS_EXPR, before, gimple_assign_rhs1(marker)));
  gimple_assign_set_rhs_code(marker, SSA_NAME);
  gimple_assign_set_lhs(marker, counter);
  insert_before(marker, code);
  update_stmt(marker);
}

void counters::spell_out_additions(
    const std::function<bool(basic_block)> &may_use_registers) const {
  for_each_statement([&](gimple *statement) {
    if (is_marker(statement))
      spell_out(statement, !may_use_registers(gimple_bb(statement)));
  });
}

} // namespace papiinstr
