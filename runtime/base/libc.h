/* How the runtime reaches the C library without running code of the program's or of an interposer.
 * The runtime's sources call libc's names as usual, and two things happen behind them:
 * - system_calls.c defines every system call's wrapper for the runtime alone;
 * - pi_libc_bind points the remaining imports at the C library's own definitions.
 * A runtime that is built with a sanitizer does neither, since the sanitizer must see its calls. */
#ifndef PAPIINSTR_RUNTIME_BASE_LIBC_H
#define PAPIINSTR_RUNTIME_BASE_LIBC_H

#include "runtime/base/modules.h"

/* The shared runtime's first act. Returns the C library, or null if it is not a module. */
const struct pi_module *pi_libc_bind(void);

/* Once it is bound: whether it is one that dlmopen has loaded beside the program's. */
bool pi_libc_is_a_copy(void);

/* The module that holds the runtime. */
struct pi_module pi_own_module(void);

#endif
