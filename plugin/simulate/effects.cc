#include "plugin/simulate/effects.h"

#include "plugin/names.h"
#include "plugin/simulate/libraries.h"
#include "plugin/simulate/places.h"
#include "plugin/trees.h"

namespace papiinstr {
namespace {

using effects = std::vector<effect>;

/* A small local whose address is never taken goes into registers. */
bool is_in_memory(tree base) {
  if (TREE_CODE(base) == STRING_CST)
    return true;
  if (TREE_CODE(base) == RESULT_DECL)
    return AGGREGATE_TYPE_P(TREE_TYPE(base)) && aggregate_value_p(base, cfun->decl);
  if (!DECL_P(base))
    return (TREE_CODE(base) == MEM_REF || TREE_CODE(base) == TARGET_MEM_REF) &&
           ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(base)));
  if ((!VAR_P(base) && TREE_CODE(base) != PARM_DECL) || (VAR_P(base) && DECL_HARD_REGISTER(base)))
    return false;
  return ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(base))) &&
         (is_global_var(base) || TREE_ADDRESSABLE(base) || TREE_THIS_VOLATILE(base) ||
          DECL_MODE(base) == BLKmode);
}

/* Null unless `reference` is in memory. */
std::optional<effect> access_to(tree reference, pi_operation operation) {
  tree size = NULL_TREE;
  if (reference && TREE_CODE(reference) == WITH_SIZE_EXPR) {
    size = TREE_OPERAND(reference, 1);
    reference = TREE_OPERAND(reference, 0);
  }
  tree whole = reference && (DECL_P(reference) || REFERENCE_CLASS_P(reference))
                   ? get_base_address(reference)
                   : NULL_TREE;
  if (!whole || !is_in_memory(whole))
    return std::nullopt;
  poly_int64 bits = 0, position = 0;
  tree offset = NULL_TREE;
  machine_mode mode = VOIDmode;
  int is_unsigned = 0, is_reversed = 0, is_volatile = 0;
  tree base = get_inner_reference(unshare_expr(reference), &bits, &position, &offset, &mode,
                                  &is_unsigned, &is_reversed, &is_volatile);
  if (!size && !maybe_gt(bits, 0))
    return std::nullopt;
  mark_addressable(whole);
  tree address = TREE_CODE(base) == TARGET_MEM_REF ? tree_mem_ref_addr(ptr_type_node, base)
                                                   : build_fold_addr_expr(base);
  if (offset)
    address = fold_build_pointer_plus(address, offset);
  const poly_int64 first = bits_to_bytes_round_down(position);
  return effect{operation, fold_build_pointer_plus(address, size_int(first)), word(0),
                size ? size : size_int(bits_to_bytes_round_up(position + bits) - first)};
}

void add(effects &all, const std::optional<effect> &one) {
  if (one)
    all.push_back(*one);
}

effects of_assignment(gimple *statement) {
  const std::optional<effect> read = gimple_assign_single_p(statement)
                                         ? access_to(gimple_assign_rhs1(statement), PI_READ)
                                         : std::nullopt;
  const std::optional<effect> write = access_to(gimple_assign_lhs(statement), PI_WRITE);
  if (read && write && !(tree_fits_uhwi_p(write->n) && tree_to_uhwi(write->n) <= PI_GRANULE))
    return {{PI_COPY, write->a, read->a, read->n}};
  effects all;
  add(all, read);
  add(all, write);
  return all;
}

bool has(std::string_view name, std::string_view part) {
  return name.find(part) != std::string_view::npos;
}

tree first_pointer(const gcall *call) {
  for (unsigned i = 0; i < gimple_call_num_args(call); i++)
    if (POINTER_TYPE_P(TREE_TYPE(gimple_call_arg(call, i))))
      return gimple_call_arg(call, i);
  return NULL_TREE;
}

/* They are aligned, so their first byte stands for them. */
effects of_atomic(const gcall *call, std::string_view name) {
  tree address = first_pointer(call);
  effects all;
  if (!address || has(name, "lock_free"))
    return all;
  if (!has(name, "_store") && !has(name, "_release") && !has(name, "_clear"))
    all.push_back({PI_READ, address, word(0), word(1)});
  if (!has(name, "_load"))
    all.push_back({PI_WRITE, address, word(0), word(1)});
  return all;
}

/* A vector operation that touches some lanes only, or lanes that are not side by side. */
struct lanes {
  bool writes;
  tree base, vector_type, mask = NULL_TREE, indices = NULL_TREE, scale = NULL_TREE;
  /* In memory, where they are not the vector's. */
  tree size = NULL_TREE, count = NULL_TREE;
};

tree lane_count(tree vector_type) {
  return build_int_cst(uint64_type_node, TYPE_VECTOR_SUBPARTS(vector_type));
}

effect of_lanes(const lanes &given) {
  tree block =
      create_tmp_var(build_array_type_nelts(uint64_type_node, sizeof(pi_lanes) / sizeof(uint64_t)));
  effect made = {given.writes ? PI_WRITE_LANES : PI_READ_LANES, given.base, address_of(block),
                 word(0)};
  const auto set = [&](size_t offset, tree value) {
    made.setup.emplace_back(word_at(build_fold_addr_expr(block), offset, uint64_type_node),
                            fold_convert(uint64_type_node, value));
  };
  const auto copy_of = [&](tree value) {
    if (!value)
      return word(0);
    tree copy = create_tmp_var(TREE_TYPE(value));
    TREE_ADDRESSABLE(copy) = 1;
    made.setup.emplace_back(copy, value);
    return address_of(copy);
  };
  TREE_ADDRESSABLE(block) = 1;
  tree index_type = given.indices ? TREE_TYPE(given.indices) : given.vector_type;
  const bool has_fewer_indices =
      known_lt(TYPE_VECTOR_SUBPARTS(index_type), TYPE_VECTOR_SUBPARTS(given.vector_type));
  tree size = given.size ? given.size : TYPE_SIZE_UNIT(TREE_TYPE(given.vector_type)),
       mask_type = given.mask ? TREE_TYPE(given.mask) : NULL_TREE;
  /* A mask is a bit for each lane, or a vector of its own. x86 looks at the top bit of each part.
   */
  const uint64_t mask_bits =
      mask_type && VECTOR_TYPE_P(mask_type) && !SCALAR_INT_MODE_P(TYPE_MODE(mask_type))
          ? vector_element_bits(mask_type)
          : 1;
  const HOST_WIDE_INT index_size = int_size_in_bytes(TREE_TYPE(index_type));
  set(offsetof(pi_lanes, count),
      given.count ? given.count : lane_count(has_fewer_indices ? index_type : given.vector_type));
  set(offsetof(pi_lanes, size), size);
  set(offsetof(pi_lanes, mask), copy_of(given.mask));
  set(offsetof(pi_lanes, mask_bits), word(mask_bits));
  set(offsetof(pi_lanes, deciding_bit),
      word(mask_type && VECTOR_BOOLEAN_TYPE_P(mask_type) ? 0 : mask_bits - 1));
  set(offsetof(pi_lanes, indices), copy_of(given.indices));
  set(offsetof(pi_lanes, index_size),
      word(TYPE_UNSIGNED(TREE_TYPE(index_type)) ? index_size : -index_size));
  set(offsetof(pi_lanes, scale), given.scale ? given.scale : size);
  return made;
}

effects of_vectorizer_call(const gcall *call) {
  const internal_fn function = gimple_call_internal_fn(call);
  const auto argument = [&](int index) {
    return index < 0 ? NULL_TREE : gimple_call_arg(call, index);
  };
  lanes given = {internal_store_fn_p(function), argument(0), NULL_TREE,
                 argument(internal_fn_mask_index(function))};
  tree value =
      given.writes ? argument(internal_fn_stored_value_index(function)) : gimple_call_lhs(call);
  if (!value || !(POINTER_TYPE_P(TREE_TYPE(given.base)) || INTEGRAL_TYPE_P(TREE_TYPE(given.base))))
    return {};
  given.vector_type = TREE_TYPE(value);
  if (!VECTOR_TYPE_P(given.vector_type)) /* several vectors, interleaved */
    return {{given.writes ? PI_WRITE : PI_READ, given.base, word(0),
             TYPE_SIZE_UNIT(given.vector_type)}};
  for (unsigned i = 1; internal_gather_scatter_fn_p(function) && !given.indices; i++) {
    given.indices = VECTOR_TYPE_P(TREE_TYPE(argument(i))) ? argument(i) : NULL_TREE;
    given.scale = argument(i + 1);
  }
  return {of_lanes(given)};
}

/* For x86's operations that move less than a vector; else 0. The first part that matches decides.
 */
unsigned bytes_moved_by(std::string_view name) {
  static constexpr std::pair<std::string_view, unsigned> sizes[] = {
      {"_loadhp", 8},       {"_loadlp", 8},       {"_storehp", 8},         {"_storelp", 8},
      {"_vbroadcastss", 4}, {"_vbroadcastsd", 8}, {"_vbroadcastf128", 16}, {"_movnti64", 8},
      {"_movnti", 4},       {"_movntq", 8},       {"_movntss", 4},         {"_movntsd", 8}};
  for (const auto &[part, size] : sizes)
    if (has(name, part))
      return size;
  return 0;
}

/* An AVX-512 load or store, whose mask has a bit for each lane. */
effect of_masked(lanes given, std::string_view name) {
  if (has(name, "_compressstore") || has(name, "_expandload")) { /* the lanes move up together */
    tree all = word(UINT64_MAX >> (64 - tree_to_uhwi(lane_count(given.vector_type))));
    tree on =
        build_call_expr(builtin_decl_explicit(BUILT_IN_POPCOUNTLL), 1,
                        fold_convert(long_long_unsigned_type_node,
                                     fold_build2(BIT_AND_EXPR, uint64_type_node,
                                                 fold_convert(uint64_type_node, given.mask), all)));
    return {given.writes ? PI_WRITE : PI_READ, given.base, word(0),
            size_binop(MULT_EXPR, fold_convert(sizetype, on),
                       TYPE_SIZE_UNIT(TREE_TYPE(given.vector_type)))};
  }
  if (const size_t end = name.find("mem_mask"); end != std::string_view::npos) {
    const char narrowed = name[name.find_last_not_of("0123456789", end - 1)]; /* as in pmovdb512 */
    given.size = word(narrowed == 'b' ? 1 : narrowed == 'w' ? 2 : 4);
  } else if (has(name, "ss_mask") || has(name, "sd_mask") || has(name, "sh_mask")) {
    given.count = word(1);
  }
  return of_lanes(given);
}

/* The target's own loads and stores, by the order of arguments that all of a kind share. */
effects of_target_call(const gcall *call, std::string_view name) {
  const unsigned count = gimple_call_num_args(call);
  const auto argument = [&](unsigned index) { return gimple_call_arg(call, index); };
  const bool writes = VOID_TYPE_P(gimple_call_return_type(call));
  tree address = first_pointer(call), value = writes ? NULL_TREE : gimple_call_lhs(call);
  for (unsigned i = 0; writes && i < count; i++)
    value = VECTOR_TYPE_P(TREE_TYPE(argument(i))) ? argument(i) : value;
  if (const unsigned size = bytes_moved_by(name); address && size)
    return {{writes ? PI_WRITE : PI_READ, address, word(0), word(size)}};
  if (!address || !value || !VECTOR_TYPE_P(TREE_TYPE(value)) || has(name, "pf"))
    return {};
  tree type = TREE_TYPE(value);
  if (count == 5 && (has(name, "_gather") || has(name, "_scatter")))
    return {of_lanes({writes, address, type, argument(writes ? 1 : 3), argument(2), argument(4)})};
  if (has(name, "_maskload") || has(name, "_maskstore") || has(name, "_maskmov"))
    return {of_lanes({writes, address, type, argument(1)})};
  if (count == 3 && has(name, "_mask") && INTEGRAL_TYPE_P(TREE_TYPE(argument(2))))
    return {of_masked({writes, address, type, argument(2)}, name)};
  return {{writes ? PI_WRITE : PI_READ, address, word(0), TYPE_SIZE_UNIT(type)}};
}

effects of_callee(const gcall *call) {
  if (gimple_call_internal_p(call)) {
    const internal_fn function = gimple_call_internal_fn(call);
    if (has(internal_fn_name(function), "ATOMIC_"))
      return of_atomic(call, "");
    return internal_load_fn_p(function) || internal_store_fn_p(function) ? of_vectorizer_call(call)
                                                                         : effects();
  }
  tree callee = gimple_call_fndecl(call);
  if (!callee || !DECL_NAME(callee) || is_simulated_when_called(callee) || !TREE_PUBLIC(callee))
    return {};
  const std::string_view name = IDENTIFIER_POINTER(DECL_NAME(callee));
  if (fndecl_built_in_p(callee, BUILT_IN_MD))
    return gimple_vuse(call) ? of_target_call(call, name) : effects();
  if (fndecl_built_in_p(callee) && (has(name, "__atomic_") || has(name, "__sync_")))
    return of_atomic(call, name);
  return effects_in_library(call,
                            fndecl_built_in_p(callee) ? std::string(name) : symbol_name(callee));
}

/* A large result is stored by the callee. */
effects of_call(const gcall *call) {
  /* Nothing may come before such a call. A visit to the model after it, of no bytes, tells the
   * model that it is no longer at work, if a signal handler has jumped out of it. */
  if (gimple_call_flags(call) & ECF_RETURNS_TWICE)
    return {{PI_READ, word(0), word(0), word(0), true}};
  effects all;
  for (unsigned i = 0; i < gimple_call_num_args(call); i++)
    add(all, access_to(gimple_call_arg(call, i), PI_READ));
  for (const effect &next : of_callee(call))
    all.push_back(next);
  tree result = gimple_call_lhs(call);
  if (result && !is_gimple_reg(result) &&
      (gimple_call_internal_p(call) || !aggregate_value_p(result, gimple_call_fntype(call))))
    add(all, access_to(result, PI_WRITE));
  return all;
}

} // namespace

std::vector<effect> effects_of(gimple *statement) {
  if (const auto *call = dyn_cast<const gcall *>(statement))
    return of_call(call);
  if (is_gimple_assign(statement) && gimple_vuse(statement) && !gimple_clobber_p(statement))
    return of_assignment(statement);
  return {};
}

} // namespace papiinstr
