/* The environment variables, read once at start. */
#ifndef PAPIINSTR_RUNTIME_BASE_OPTIONS_H
#define PAPIINSTR_RUNTIME_BASE_OPTIONS_H

#include "common/options.h"
#include "runtime/base/machine.h"

/* `directory` is absolute. */
PI_SHARED struct pi_options pi_options;

/* Needs the lock. A leaf may have set `events`, `directory` and
 * `needs_every_call` before, from variables of its own. */
void pi_options_read(void);

/* For such a leaf. The results are never freed, and are null if the variable is unset. */
const char *pi_other_variable(const char *name, enum pi_option_kind kind);
const char *pi_absolute_path(const char *path);

#endif
