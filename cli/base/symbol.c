#include "cli/base/symbol.h"

#include <glib.h>
#include <libiberty/demangle.h>

char *symbol_signature(const char *symbol) {
  char *signature = cplus_demangle_v3(symbol, DMGL_PARAMS | DMGL_ANSI | DMGL_NO_RECURSE_LIMIT);
  return signature ? signature : g_strdup("");
}
