#include "plugin/graph/counters.h"

#include "plugin/trees.h"

namespace papiinstr {
namespace {

/* No assembler takes these, so a marker cannot be left behind in silence. */
constexpr char add_text[] = "papiinstr.add", path_text[] = "papiinstr.count_path",
               ask_text[] = "papiinstr.ask";
constexpr char token_name[] = "papiinstr.gate";

/* A uint64_t that shares no alias set with the program's data. */
tree counter_type() {
  tree type = build_distinct_type_copy(uint64_type_node);
  TYPE_ALIAS_SET(type) = new_alias_set();
  return type;
}

tree empty_type() {
  tree type = make_node(RECORD_TYPE);
  layout_type(type);
  return type;
}

tree as_marker(tree reference) {
  TREE_THIS_VOLATILE(reference) = TREE_SIDE_EFFECTS(reference) = 1;
  suppress_warnings_about(reference);
  return reference;
}

bool is_token(tree variable) {
  return VAR_P(variable) && DECL_NAME(variable) && id_equal(DECL_NAME(variable), token_name);
}

std::optional<marker> marker_with_value(gasm *statement) {
  const std::string_view text = gimple_asm_string(statement);
  const auto input = [&](unsigned i) { return TREE_VALUE(gimple_asm_input_op(statement, i)); };
  if (text == ask_text)
    return marker{marker::ASK, statement, NULL_TREE, input(0)};
  if (text != add_text && text != path_text)
    return std::nullopt;
  return marker{text == add_text ? marker::ADD : marker::PATH, statement, input(1), input(2)};
}

/* The array is an operand so that the call graph shows which functions count. */
void append_marker(gimple_seq *code, const char *text, tree array, tree index, tree value) {
  gimple_seq_add_stmt(
      code, assembly(text, {}, {{"X", build_fold_addr_expr(array)}, {"X", index}, {"X", value}}));
}

} // namespace

unsigned counters::allocate(unsigned count, unsigned site) {
  if (count && !array) {
    array = declare_variable("papiinstr.counters", build_array_type(counter_type(), NULL_TREE));
    DECL_NONALIASED(array) = 1;
    DECL_PRESERVE_P(array) = 1;
  }
  site_from[allocated] = site;
  allocated += count;
  return allocated - count;
}

unsigned counters::allocate_calls(unsigned count, unsigned site, bool is_gated) {
  const unsigned before = is_gated ? 1 + allocated % 2 : 0;
  return allocate(before + count, site) + before;
}

unsigned counters::site_of(const marker &fixed) const {
  return std::prev(site_from.upper_bound(tree_to_uhwi(fixed.index)))->second;
}

void counters::define() {
  if (array)
    define_words(array, allocated);
}

tree counters::place(unsigned index, tree type) const {
  tree aliases_as = build_pointer_type(TREE_TYPE(TREE_TYPE(array)));
  tree reference = build2(MEM_REF, type, build_fold_addr_expr(array),
                          build_int_cstu(aliases_as, index * sizeof(uint64_t)));
  TREE_THIS_NOTRAP(reference) = 1;
  return as_marker(reference);
}

void counters::add(gimple_seq *code, tree index, tree amount) const {
  if (tree_fits_uhwi_p(index) && integer_onep(amount))
    gimple_seq_add_seq(code, increment(tree_to_uhwi(index)));
  else
    append_marker(code, add_text, array, index, amount);
}

gimple_seq counters::increment(unsigned index) const {
  tree nothing = empty_type();
  return gimple_build_assign(place(index, nothing), build_constructor(nothing, nullptr));
}

tree counters::read(gimple_seq *code, unsigned index) const {
  return load(code, place(index, uint64_type_node));
}

void counters::count_in_cache(gimple_seq *code, unsigned first, tree key) const {
  append_marker(code, path_text, array, word(first), key);
}

tree counters::new_token() const {
  tree token = volatile_local(empty_type());
  DECL_NAME(token) = get_identifier(token_name);
  return as_marker(token);
}

gimple_seq counters::open(unsigned index, tree token) const {
  return gimple_build_assign(token, place(index, TREE_TYPE(token)));
}

gimple_seq counters::close(unsigned index, tree token) const {
  return gimple_build_assign(place(index, TREE_TYPE(token)), token);
}

tree counters::ask(gimple_seq *code, tree token) {
  tree answer = temporary(uint64_type_node);
  gimple_seq_add_stmt(code, assembly(ask_text, {{"=r", answer}}, {{"X", token}}));
  /* A call that runs often is one that is not timed. */
  gcall *hint = gimple_build_call_internal(IFN_BUILTIN_EXPECT, 3, answer, word(1),
                                           build_int_cst(integer_type_node, PRED_BUILTIN_EXPECT));
  gimple_call_set_lhs(hint, temporary(uint64_type_node));
  gimple_seq_add_stmt(code, hint);
  return gimple_call_lhs(hint);
}

/* Null unless `reference` is a counter's place. */
tree counters::index_of(tree reference) const {
  poly_int64 offset = 0;
  if (get_addr_base_and_unit_offset(reference, &offset) != array)
    return NULL_TREE;
  return word(offset.coeffs[0] / sizeof(uint64_t));
}

std::optional<marker> counters::marker_at(gimple *statement) const {
  if (auto *with_value = dyn_cast<gasm *>(statement))
    return marker_with_value(with_value);
  if (!gimple_assign_single_p(statement) || !gimple_has_volatile_ops(statement))
    return std::nullopt;
  tree left = gimple_assign_lhs(statement), right = gimple_assign_rhs1(statement);
  if (tree index = index_of(left))
    return is_token(right) ? marker{marker::CLOSE, statement, index, right}
                           : marker{marker::ADD, statement, index, word(1)};
  if (tree index = index_of(right))
    return marker{is_token(left) ? marker::OPEN : marker::READ, statement, index, left};
  return std::nullopt;
}

std::vector<marker> counters::markers() const {
  std::vector<marker> found;
  for_each_statement([&](gimple *statement) {
    if (const std::optional<marker> next = marker_at(statement))
      found.push_back(*next);
  });
  return found;
}

} // namespace papiinstr
