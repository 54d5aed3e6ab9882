/* Keeps values in memory while a hook is called on a rare path. The register allocator would keep
 * them in saved registers, and every call of the function would pay for saving those. */
#ifndef PAPIINSTR_PLUGIN_RARE_CALLS_H
#define PAPIINSTR_PLUGIN_RARE_CALLS_H

#include "plugin/gcc.h"

namespace papiinstr {

void mark_as_rare(gcall *call);

/* Runs just before registers are allocated. */
opt_pass *make_rare_call_pass();

} // namespace papiinstr

#endif
