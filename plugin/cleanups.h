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

/* Gives functions that have nothing but cleanups libgcc's personality routine, so that ours bring
 * no need for libstdc++. It runs after inlining, which differing routines would hinder. */
opt_pass *make_personality_pass();

} // namespace papiinstr

#endif
