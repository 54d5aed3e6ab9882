#include "plugin/simulate/libraries.h"

#include "plugin/trees.h"

namespace papiinstr {
namespace {

/* Where an operation's a, b and n come from: the argument of that number, or one of these. */
enum {
  zero = -1,
  no_limit = -2,
  result = -3,
  product = -4, /* of the first two arguments */
};

struct meaning {
  pi_operation operation;
  int a, b = zero, n = no_limit;
};

#define STRING(member) "_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE" member
#define NODE "St18_Rb_tree_node_base"

const std::vector<meaning> *meanings_of(std::string_view symbol) {
  static const auto growing = [](int source, int size) {
    return std::vector<meaning>{{PI_GROW_STRING, 0}, {PI_STRING_GROWN, 0, source, size}};
  };
  static const std::vector<meaning> allocating = {{PI_ALLOCATED, result, zero, 0}};
  static const std::unordered_map<std::string_view, std::vector<meaning>> known = {
      {"memset", {{PI_WRITE, 0, zero, 2}}},
      {"bzero", {{PI_WRITE, 0, zero, 1}}},
      {"explicit_bzero", {{PI_WRITE, 0, zero, 1}}},
      {"memcpy", {{PI_COPY, 0, 1, 2}}},
      {"memmove", {{PI_COPY, 0, 1, 2}}},
      {"mempcpy", {{PI_COPY, 0, 1, 2}}},
      {"bcopy", {{PI_COPY, 1, 0, 2}}},
      {"memcmp", {{PI_COMPARE, 0, 1, 2}}},
      {"bcmp", {{PI_COMPARE, 0, 1, 2}}},
      {"memchr", {{PI_FIND, 0, 1, 2}}},
      {"rawmemchr", {{PI_FIND, 0, 1}}},
      {"strlen", {{PI_READ_STRING, 0}}},
      {"strnlen", {{PI_READ_STRING, 0, zero, 1}}},
      {"strrchr", {{PI_READ_STRING, 0}}},
      {"strdup", {{PI_DUPLICATED, result, 0}}},
      {"strndup", {{PI_DUPLICATED, result, 0}}},
      {"strcpy", {{PI_COPY_STRING, 0, 1}}},
      {"stpcpy", {{PI_COPY_STRING, 0, 1}}},
      {"strncpy", {{PI_PAD_STRING, 0, 1, 2}}},
      {"stpncpy", {{PI_PAD_STRING, 0, 1, 2}}},
      {"strcat", {{PI_APPEND_STRING, 0, 1}}},
      {"strncat", {{PI_APPEND_STRING, 0, 1, 2}}},
      {"strcmp", {{PI_COMPARE_STRING, 0, 1}}},
      {"strncmp", {{PI_COMPARE_STRING, 0, 1, 2}}},
      {"strchr", {{PI_FIND_IN_STRING, 0, 1}}},
      {"strchrnul", {{PI_FIND_IN_STRING, 0, 1}}},

      {"malloc", allocating},
      {"calloc", {{PI_ALLOCATED_ZEROS, result, zero, product}}},
      {"realloc", {{PI_RESIZE, 0}, {PI_RESIZED, result, zero, 1}}},
      {"free", {{PI_FREE, 0}}},
      {"_Znwm", allocating},
      {"_Znam", allocating},
      {"_ZnwmRKSt9nothrow_t", allocating},
      {"_ZnamRKSt9nothrow_t", allocating},
      {"_ZdlPv", {{PI_FREE, 0}}},
      {"_ZdlPvm", {{PI_FREE, 0}}},
      {"_ZdaPv", {{PI_FREE, 0}}},
      {"_ZdaPvm", {{PI_FREE, 0}}},

      {"_ZSt18_Rb_tree_incrementP" NODE, {{PI_STEP_IN_TREE, 0}}},
      {"_ZSt18_Rb_tree_incrementPK" NODE, {{PI_STEP_IN_TREE, 0}}},
      {"_ZSt18_Rb_tree_decrementP" NODE, {{PI_STEP_BACK_IN_TREE, 0}}},
      {"_ZSt18_Rb_tree_decrementPK" NODE, {{PI_STEP_BACK_IN_TREE, 0}}},
      {STRING("9_M_createERmm"), {{PI_STRING_CREATED, result, 1}}},
      {STRING("10_M_disposeEv"), {{PI_END_STRING, 0}}},
      {STRING("9_M_appendEPKcm"), growing(1, 2)},
      {STRING("6appendEPKcm"), growing(1, 2)},
      {STRING("6appendEPKc"), growing(1, no_limit)},
      {STRING("10_M_replaceEmmPKcm"), growing(3, 4)},
      {STRING("14_M_replace_auxEmmmc"), growing(zero, zero)},
      {STRING("9_M_assignERKS4_"), {{PI_GROW_STRING, 0}, {PI_STRING_ASSIGNED, 0, 1}}},
      {STRING("9_M_mutateEmmPKcm"), growing(zero, zero)},
      {STRING("7reserveEm"), growing(zero, zero)},
      {STRING("6resizeEmc"), growing(zero, zero)},
      {STRING("9push_backEc"), growing(zero, zero)},
  };
  /* __memcpy_chk and __builtin_memcmp_eq begin with the same arguments as the plain functions. */
  for (const std::string_view prefix : {"__builtin_", "__"})
    symbol.remove_prefix(symbol.substr(0, prefix.size()) == prefix ? prefix.size() : 0);
  const auto found =
      known.find(symbol.substr(0, std::min(symbol.rfind("_chk"), symbol.rfind("_eq"))));
  return found == known.end() ? nullptr : &found->second;
}

/* Null unless it is an integer or a pointer, whatever the program has declared. */
tree value_of(const gcall *call, int source) {
  if (source == zero || source == no_limit)
    return word(source == zero ? 0 : UINT64_MAX);
  const auto scalar = [](tree value) {
    return value && is_gimple_val(value) &&
                   (POINTER_TYPE_P(TREE_TYPE(value)) || INTEGRAL_TYPE_P(TREE_TYPE(value)))
               ? value
               : NULL_TREE;
  };
  const auto argument = [&](unsigned index) {
    return scalar(index < gimple_call_num_args(call) ? gimple_call_arg(call, index) : NULL_TREE);
  };
  if (source != product)
    return source == result ? scalar(gimple_call_lhs(call)) : argument(source);
  return argument(0) && argument(1)
             ? fold_build2(MULT_EXPR, uint64_type_node, fold_convert(uint64_type_node, argument(0)),
                           fold_convert(uint64_type_node, argument(1)))
             : NULL_TREE;
}

} // namespace

std::vector<effect> effects_in_library(const gcall *call, std::string_view symbol) {
  std::vector<effect> all;
  const std::vector<meaning> *meanings = meanings_of(symbol);
  for (size_t i = 0; meanings && i < meanings->size(); i++) {
    const auto [operation, a, b, n] = (*meanings)[i];
    const effect made = {operation, value_of(call, a), value_of(call, b), value_of(call, n),
                         operation >= PI_STRING_GROWN};
    /* A call that has to stay a jump leaves no place after it. */
    if (!made.a || !made.b || !made.n || (made.comes_after && gimple_call_must_tail_p(call)))
      return {};
    all.push_back(made);
  }
  return all;
}

} // namespace papiinstr
