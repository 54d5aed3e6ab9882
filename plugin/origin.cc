#include "plugin/origin.h"

#include "plugin/names.h"

namespace papiinstr {
namespace {

bool is_variant(tree function, const char *kind) {
  return DECL_NAME(function) && id_equal(DECL_NAME(function), kind);
}

/* gfortran's `main` only starts the library and calls the program. No name in Fortran starts with
 * an underscore, as those of the helpers that copy, finalize and deallocate types do. */
bool is_fortran_helper(tree function) {
  const std::string_view name = IDENTIFIER_POINTER(DECL_NAME(function));
  const std::string symbol = symbol_name(function);
  if (name.front() != '_')
    return name == "main" && symbol == "main";
  return !DECL_EXTERNAL(function) || symbol.find("_MOD_") != std::string::npos;
}

bool is_outlined(tree function) {
  return !is_entry_body(function) && !part_suffix(function).empty();
}

} // namespace

/* The deleting variant of a destructor calls the one with the body, and then operator delete. */
bool is_compiler_made(tree function) {
  if (lang_GNU_Fortran() && is_fortran_helper(function))
    return true;
  if (DECL_ARTIFICIAL(function))
    return !DECL_LAMBDA_FUNCTION_P(function) && !is_entry_body(function);
  return is_variant(function, "__dt_del ");
}

std::string part_suffix(tree function) {
  if (is_entry_body(function))
    return " [body]";
  if (!DECL_ARTIFICIAL(function))
    return "";
  const std::string symbol = symbol_name(function);
  const std::string last = symbol.substr(symbol.rfind('.') + 1);
  if (symbol.find("._omp_fn.") != std::string::npos)
    return " [omp " + last + "]";
  return last == "actor" ? " [resume]" : "";
}

/* It is the one that hands out the outlined part's address. */
cgraph_node *written_in(cgraph_node *function) {
  ipa_ref *use = nullptr;
  for (unsigned i = 0; is_outlined(function->decl) && function->iterate_referring(i++, use);) {
    cgraph_node *user = dyn_cast<cgraph_node *>(use->referring);
    if (user && user != function && use->use == IPA_REF_ADDR) {
      function = user;
      i = 0;
    }
  }
  return function;
}

/* The variants follow the declaration that they are made from. */
tree main_variant(tree function) {
  tree declared = DECL_ABSTRACT_ORIGIN(function);
  if (!declared || !(DECL_CXX_CONSTRUCTOR_P(function) || DECL_CXX_DESTRUCTOR_P(function)))
    return function;
  for (tree variant = DECL_CHAIN(declared); variant && DECL_ABSTRACT_ORIGIN(variant) == declared;
       variant = DECL_CHAIN(variant))
    if (is_variant(variant, "__ct_base ") || is_variant(variant, "__dt_base "))
      return variant;
  return function;
}

} // namespace papiinstr
