/* Code that runs when an exception passes, added after GCC has lowered exception handling. */
#ifndef PAPIINSTR_PLUGIN_CLEANUPS_H
#define PAPIINSTR_PLUGIN_CLEANUPS_H

#include "plugin/gcc.h"

namespace papiinstr {

/* Called only if something can throw. The code must not throw itself. */
using cleanup_code = std::function<gimple_seq()>;

/* Runs after the current function's own cleanups, as an exception leaves it. */
void add_function_cleanup(const cleanup_code &code);
/* Runs before them, as an exception leaves `call`. */
void add_call_cleanup(gcall *call, const cleanup_code &code);

} // namespace papiinstr

#endif
