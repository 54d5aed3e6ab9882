/* GCC's headers, in an order that compiles, and every difference between its versions. */
#ifndef PAPIINSTR_PLUGIN_GCC_H
#define PAPIINSTR_PLUGIN_GCC_H

/* GCC's system.h poisons names that the standard library uses, so the library comes first. */
#include <algorithm>
#include <array>
#include <cxxabi.h>
#include <deque>
#include <dlfcn.h>
#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <sstream>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "gcc-plugin.h"
#include "plugin-version.h"

#include "backend.h"
#include "target.h"
#include "rtl.h"
#include "tree.h"
#include "gimple.h"
#include "cfghooks.h"
#include "df.h"
#include "memmodel.h"
#include "tree-pass.h"
#include "ssa.h"
#include "cgraph.h"
#include "alias.h"
#include "attribs.h"
#include "builtins.h"
#include "calls.h"
#include "cfganal.h"
#include "cfgbuild.h"
#include "cfgloop.h"
#include "cfgrtl.h"
#include "context.h"
#include "cpplib.h"
#include "debug.h"
#include "diagnostic-core.h"
#include "diagnostic.h"
#include "emit-rtl.h"
#include "except.h"
#include "expr.h"
#include "file-prefix-map.h"
#include "fold-const.h"
#include "gimple-iterator.h"
#include "gimple-walk.h"
#include "gimplify.h"
#include "gimplify-me.h"
#include "internal-fn.h"
#include "langhooks.h"
#include "opts.h"
#include "output.h"
#include "stor-layout.h"
#include "toplev.h"
#include "tree-cfg.h"
#include "tree-dfa.h"
#include "tree-eh.h"
#include "tree-inline.h"
#include "tree-into-ssa.h"
#include "tree-iterator.h"
#include "tree-ssa-address.h"
#include "varasm.h"

/* Parts of the front ends that have no installed header. Like every symbol of GCC they are weak
 * in the linked plugin, and null in a compiler for another language. */
extern cpp_reader *parse_in __attribute__((weak));
extern void deps_add_dep(class mkdeps *, const char *) __attribute__((weak));
extern bool gfc_cpp_makedep() __attribute__((weak));
extern void gfc_cpp_add_dep(const char *, bool) __attribute__((weak));

namespace papiinstr {

/* Adds the edge from a statement that can throw to its landing pad. */
inline void link_to_landing_pad(gimple *statement) {
#if GCCPLUGIN_VERSION_MAJOR >= 14
  make_eh_edge(statement);
#else
  make_eh_edges(statement);
#endif
}

/* As -Wno-error=OPTION. */
inline void keep_from_being_error(size_t option) {
#if GCCPLUGIN_VERSION_MAJOR >= 16
  const auto kind = diagnostics::kind::warning;
#else
  const auto kind = DK_WARNING;
#endif
  diagnostic_classify_diagnostic(global_dc, static_cast<int>(option), kind, UNKNOWN_LOCATION);
}

/* As -w. */
inline bool &all_warnings_are_off() {
#if GCCPLUGIN_VERSION_MAJOR >= 14
  return global_dc->m_inhibit_warnings;
#else
  return global_dc->dc_inhibit_warnings;
#endif
}

inline void suppress_warnings_about(tree reference) {
#if GCCPLUGIN_VERSION_MAJOR >= 12
  suppress_warning(reference);
#else
  TREE_NO_WARNING(reference) = 1;
#endif
}

inline bool shares_work_without_loop(const gimple *directive) {
#if GCCPLUGIN_VERSION_MAJOR >= 12
  if (gimple_code(directive) == GIMPLE_OMP_SCOPE)
    return true;
#endif
  return gimple_code(directive) == GIMPLE_OMP_SECTIONS ||
         gimple_code(directive) == GIMPLE_OMP_SINGLE;
}

inline bool is_inline_namespace(tree scope) {
  return TREE_CODE(scope) == NAMESPACE_DECL && TREE_LANG_FLAG_0(scope);
}

} // namespace papiinstr

#endif
