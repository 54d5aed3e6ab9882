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
  /* Where the first two arguments point to a std::string. */
  first_text = -5,
  second_text = -6,
  shorter_length = -7,
  string_head = -8, /* the size of a text's address and length */
  /* The rest are sizes that show in the result. */
  span = -9,       /* one more than it */
  to_result = -10, /* from the first argument up to it; no limit if it is null */
};

struct meaning {
  pi_operation operation;
  int a, b = zero, n = no_limit;
  int most = no_limit; /* of n */
};

#define STRING(member) "_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE" member
#define CONST_STRING(member) "_ZNKSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE" member
#define NODE "St18_Rb_tree_node_base"

/* __memcpy_chk and __builtin_memcmp_eq begin with the same arguments as the plain functions. A name
 * without their underscores is the program's, and may do anything. */
std::string_view plain_name(std::string_view symbol) {
  const size_t whole = symbol.size();
  for (const std::string_view prefix : {"__builtin_", "__"})
    if (symbol.substr(0, prefix.size()) == prefix)
      symbol.remove_prefix(prefix.size());
  const size_t last = symbol.rfind('_');
  const std::string_view suffix = last == std::string_view::npos ? "" : symbol.substr(last);
  return symbol.size() < whole && (suffix == "_chk" || suffix == "_eq") ? symbol.substr(0, last)
                                                                        : symbol;
}

using library = std::unordered_map<std::string_view, std::vector<meaning>>;

library c_library() {
  const std::vector<meaning> searching = {{PI_READ_STRING, 0, zero, to_result}};
  return {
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
      {"memccpy", {{PI_COPY, 0, 1, to_result, 3}}},
      {"memmem", {{PI_READ, 0, zero, to_result, 1}}},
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
      /* These three may get further than strcmp. */
      {"strcoll", {{PI_COMPARE_STRING, 0, 1}}},
      {"strcasecmp", {{PI_COMPARE_STRING, 0, 1}}},
      {"strncasecmp", {{PI_COMPARE_STRING, 0, 1, 2}}},
      {"strspn", {{PI_READ, 0, zero, span}}},
      {"strcspn", {{PI_READ, 0, zero, span}}},
      {"strpbrk", searching},
      {"strstr", searching},
      {"strcasestr", searching},
      {"strchr", {{PI_FIND_IN_STRING, 0, 1}}},
      {"strchrnul", {{PI_FIND_IN_STRING, 0, 1}}},

      {"malloc", {{PI_ALLOCATED, result, zero, 0}}},
      {"calloc", {{PI_ALLOCATED_ZEROS, result, zero, product}}},
      {"realloc", {{PI_RESIZE, 0}, {PI_RESIZED, result, zero, 1}}},
      {"free", {{PI_FREE, 0}}},
  };
}

library cxx_library() {
  const auto growing = [](int source, int size) {
    return std::vector<meaning>{{PI_GROW_STRING, 0}, {PI_STRING_GROWN, 0, source, size}};
  };
  const std::vector<meaning> allocating = {{PI_ALLOCATED, result, zero, 0}};
  const std::vector<meaning> assigning = {{PI_GROW_STRING, 0}, {PI_STRING_ASSIGNED, 0, 1}};
  return {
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
      {STRING("9_M_assignERKS4_"), assigning},
      {STRING("9_M_mutateEmmPKcm"), growing(zero, zero)},
      {STRING("7reserveEm"), growing(zero, zero)},
      {STRING("6resizeEmc"), growing(zero, zero)},
      {STRING("9push_backEc"), growing(zero, zero)},
      /* At -O2 these are mostly inlined. */
      {STRING("7_S_copyEPcPKcm"), {{PI_COPY, 0, 1, 2}}},
      {STRING("7_S_moveEPcPKcm"), {{PI_COPY, 0, 1, 2}}},
      {STRING("9_S_assignEPcmc"), {{PI_WRITE, 0, zero, 1}}},
      {STRING("D1Ev"), {{PI_END_STRING, 0}}},
      {STRING("D2Ev"), {{PI_END_STRING, 0}}},
      {STRING("aSERKS4_"), assigning},
      {STRING("6assignERKS4_"), assigning},
      {STRING("6appendERKS4_"), growing(second_text, no_limit)},
      {STRING("pLERKS4_"), growing(second_text, no_limit)},
      {STRING("pLEPKc"), growing(1, no_limit)},
      {STRING("pLEc"), growing(zero, zero)},
      {CONST_STRING("7compareERKS4_"),
       {{PI_READ, 0, zero, string_head},
        {PI_READ, 1, zero, string_head},
        {PI_COMPARE, first_text, second_text, shorter_length}}},
  };
}

const std::vector<meaning> *meanings_of(std::string_view symbol) {
  static const library libraries[] = {c_library(), cxx_library()};
  for (const library &known : libraries)
    if (const auto found = known.find(plain_name(symbol)); found != known.end())
      return &found->second;
  return nullptr;
}

/* Null if either operand is. */
tree computed(tree_code operation, tree left, tree right) {
  return left && right
             ? fold_build2(operation, uint64_type_node, fold_convert(uint64_type_node, left),
                           fold_convert(uint64_type_node, right))
             : NULL_TREE;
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
  const auto field = [&](unsigned index, size_t number) {
    return argument(index) && POINTER_TYPE_P(TREE_TYPE(argument(index)))
               ? volatile_word_at(argument(index), number * sizeof(uint64_t))
               : NULL_TREE;
  };
  tree returned = scalar(gimple_call_lhs(call));
  switch (source) {
  case first_text:
  case second_text:
    return field(source == second_text, 0);
  case shorter_length:
    return computed(MIN_EXPR, field(0, 1), field(1, 1));
  case string_head:
    return word(2 * sizeof(uint64_t));
  case result:
    return returned;
  case product:
    return computed(MULT_EXPR, argument(0), argument(1));
  case span:
    return computed(PLUS_EXPR, returned, word(1));
  case to_result: /* from null, the difference wraps */
    return computed(MINUS_EXPR, returned, argument(0));
  default:
    return argument(source);
  }
}

} // namespace

std::vector<effect> effects_in_library(const gcall *call, std::string_view symbol) {
  std::vector<effect> all;
  const std::vector<meaning> *meanings = meanings_of(symbol);
  for (size_t i = 0; meanings && i < meanings->size(); i++) {
    const auto [operation, a, b, n, most] = (*meanings)[i];
    tree size = most == no_limit ? value_of(call, n)
                                 : computed(MIN_EXPR, value_of(call, n), value_of(call, most));
    const effect made = {operation, value_of(call, a), value_of(call, b), size,
                         operation >= PI_STRING_GROWN || n <= span};
    /* A call that has to stay a jump leaves no place after it. */
    if (!made.a || !made.b || !made.n || (made.comes_after && gimple_call_must_tail_p(call)))
      return {};
    all.push_back(made);
  }
  return all;
}

} // namespace papiinstr
