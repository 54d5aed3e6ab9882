#include "plugin/weak.h"

#include "plugin/trees.h"

namespace papiinstr {

tree define_weak_symbols(selection &chosen) {
  std::vector<cgraph_node *> functions;
  cgraph_node *function = nullptr;
  FOR_EACH_DEFINED_FUNCTION(function) {
    if (is_weak_default(function) && !may_lose_its_address(function) && chosen.call_site(function))
      functions.push_back(function);
  }
  if (functions.empty())
    return word(0);
  vec<constructor_elt, va_gc> *words = nullptr;
  const auto append = [&](tree address) {
    CONSTRUCTOR_APPEND_ELT(words, size_int(vec_safe_length(words)),
                           fold_convert(ptr_type_node, address));
  };
  for (cgraph_node *weak : functions) {
    const std::string &symbol = chosen.call_site(weak)->symbol;
    append(build_string_literal(symbol.size() + 1, symbol.c_str()));
    append(address_of(weak->decl));
    append(address_of(weak->noninterposable_alias()->decl));
  }
  append(null_pointer_node);
  tree table =
      declare_variable("papiinstr.weak", build_array_type_nelts(ptr_type_node, words->length()));
  tree value = build_constructor(TREE_TYPE(table), words);
  TREE_STATIC(value) = 1;
  define_variable(table, value);
  return address_of(table);
}

} // namespace papiinstr
