#include "plugin/names.h"

#include "plugin/sources.h"

#include <libiberty/demangle.h>

namespace papiinstr {
namespace {

std::string_view identifier_of(tree named) {
  tree name = TYPE_P(named) ? TYPE_IDENTIFIER(named) : DECL_NAME(named);
  return name && !IDENTIFIER_ANON_P(name) ? IDENTIFIER_POINTER(name) : "";
}

bool starts_with(std::string_view text, std::string_view prefix) {
  return text.substr(0, prefix.size()) == prefix;
}

/* gfortran's symbol for a module procedure is __module_MOD_name, or __module.submodule_MOD_name. */
std::string module_in_symbol(tree function) {
  const std::string symbol = symbol_name(function);
  const size_t end = symbol.find("_MOD_");
  return starts_with(symbol, "__") && end != std::string::npos ? symbol.substr(2, end - 2) : "";
}

/* A BIND(C) procedure has only its context to tell, and an ENTRY only the body that it calls. */
std::string fortran_module(tree function) {
  tree context = DECL_CONTEXT(function);
  const std::string module = context && TREE_CODE(context) == NAMESPACE_DECL
                                 ? std::string(identifier_of(context))
                                 : module_in_symbol(function);
  const cgraph_node *node = module.empty() ? cgraph_node::get(function) : nullptr;
  for (const cgraph_edge *call = node ? node->callees : nullptr; call; call = call->next_callee)
    if (is_entry_body(call->callee->decl))
      return fortran_module(call->callee->decl);
  return module.substr(0, module.find('.'));
}

std::string own_name(tree function) {
  if (DECL_LAMBDA_FUNCTION_P(function))
    return "lambda@" + std::to_string(place_of(DECL_SOURCE_LOCATION(function)).line);
  if (DECL_CXX_CONSTRUCTOR_P(function) || DECL_CXX_DESTRUCTOR_P(function))
    return (DECL_CXX_DESTRUCTOR_P(function) ? "~" : "") +
           std::string(identifier_of(DECL_CONTEXT(function)));
  const std::string_view name = identifier_of(function);
  if (starts_with(name, "__conv_op"))
    return lang_hooks.decl_printable_name(function, 0);
  if (fndecl_built_in_p(function) && starts_with(name, "__builtin_"))
    return symbol_name(function);
  return std::string(is_entry_body(function) ? name.substr(name.rfind('.') + 1) : name);
}

std::string joined(const std::string &outer, const std::string &inner) {
  return outer.empty() || inner.empty() ? outer + inner : outer + "::" + inner;
}

tree enclosing(tree scope) {
  if (TREE_CODE(scope) == BLOCK)
    return BLOCK_SUPERCONTEXT(scope);
  return TYPE_P(scope) ? TYPE_CONTEXT(scope) : DECL_CONTEXT(scope);
}

std::string scope_name(tree scope) {
  if (TREE_CODE(scope) == FUNCTION_DECL)
    return lang_GNU_Fortran() ? joined(fortran_module(scope), own_name(scope)) : own_name(scope);
  if (!lang_GNU_CXX() || TREE_CODE(scope) == BLOCK || is_inline_namespace(scope))
    return "";
  const std::string_view name = identifier_of(scope);
  return name == "::" || starts_with(name, "_GLOBAL__N") ? "" : std::string(name);
}

} // namespace

/* It is called master.NUMBER.procedure. */
bool is_entry_body(tree function) {
  return lang_GNU_Fortran() && starts_with(identifier_of(function), "master.") &&
         identifier_of(function).find("._omp_fn.") == std::string_view::npos;
}

std::string source_name(tree function) {
  std::string name;
  for (tree scope = function; scope && TREE_CODE(scope) != TRANSLATION_UNIT_DECL;
       scope = enclosing(scope))
    name = joined(scope_name(scope), name);
  return name;
}

std::string declaration_of(tree function) {
  if (lang_GNU_C())
    return "";
  const std::string text = lang_GNU_Fortran()
                               ? joined(module_in_symbol(function), own_name(function))
                               : lang_hooks.decl_printable_name(function, 2);
  return text == source_name(function) ? "" : text;
}

std::string symbol_name(tree function) {
  return targetm.strip_name_encoding(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(function)));
}

/* The C++ library's demangler gives up on symbols of more than 1,024 bytes. */
std::string signature_of(const std::string &symbol) {
  if (!starts_with(symbol, "_Z"))
    return "";
  const std::unique_ptr<char, decltype(&free)> text(
      cplus_demangle_v3(symbol.c_str(), DMGL_PARAMS | DMGL_TYPES | DMGL_NO_RECURSE_LIMIT), free);
  return text ? text.get() : "";
}

} // namespace papiinstr
