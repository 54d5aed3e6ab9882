/* The few pieces of code whose very instructions matter, for x86-64 and arm64. */
#ifndef PAPIINSTR_PLUGIN_MACHINE_H
#define PAPIINSTR_PLUGIN_MACHINE_H

#include "plugin/gcc.h"

namespace papiinstr {

/* Appends code that adds to the word at `base` plus `offset`. A signal handler that adds to the
 * same word loses nothing: on x86-64 it is one instruction, and on arm64 the runtime sees to it. */
void add_to_word(gimple_seq *code, tree base, uint64_t offset, tree amount);
/* Adds one in the same way to a gate's counter. Returns whether the call is to reach the hook. */
tree count_at_gate(gimple_seq *code, tree base, uint64_t offset);

/* GCC takes the thread pointer for a constant, and keeps it across calls after which a fiber is on
 * another thread. This appends code that loads the pointer at `offset` from the present one. */
tree load_from_thread(gimple_seq *code, tree offset);
/* Whether an executable's thread-local variables are reached without keeping the thread pointer.
 * The next two are only for where they are. */
bool thread_locals_follow_fibers();
/* Appends code for `!offset || flag`, where `flag` is a thread-local byte that is 0 or 1. GCC could
 * load that before it has tested `offset`. */
tree is_zero_or_flagged(gimple_seq *code, tree offset, tree flag);
/* A GENERIC statement for a static program that has no thread pointer yet. It gets one at which its
 * initialized thread-local variables are their initial values in the executable's data. The word at
 * `known` is non-zero afterwards. */
tree make_thread_pointer(tree known);

bool uses_intel_syntax();

} // namespace papiinstr

#endif
