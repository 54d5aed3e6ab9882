#include "plugin/parts/libgomp.h"

#include "plugin/names.h"
#include "plugin/trees.h"

namespace papiinstr {

std::string library_symbol(const gcall *call) {
  tree callee = gimple_call_fndecl(call);
  const std::string_view name = callee && DECL_EXTERNAL(callee) && DECL_NAME(callee)
                                    ? IDENTIFIER_POINTER(DECL_NAME(callee))
                                    : "";
  const bool may_be_libgomps = name.find("GOMP_") != name.npos || name.rfind("omp_", 0) == 0;
  return may_be_libgomps ? symbol_name(callee) : "";
}

tree result_of(gimple_seq *code, tree function, tree argument) {
  gcall *call = gimple_build_call(function, argument ? 1 : 0, argument);
  gimple_call_set_lhs(call, temporary(TREE_TYPE(TREE_TYPE(function))));
  gimple_call_set_nothrow(call, true);
  gimple_seq_add_stmt(code, call);
  return gimple_call_lhs(call);
}

} // namespace papiinstr
