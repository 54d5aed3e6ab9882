/* The start of a static program. */
#ifndef PAPIINSTR_RUNTIME_PROCESS_STATIC_PIE_H
#define PAPIINSTR_RUNTIME_PROCESS_STATIC_PIE_H

#include "runtime/process/replacement.h"

PI_WRAPPED(int, __libc_start_main,
           (void *main, int count, char **arguments, void *start, void *stop, void *stop_loader,
            void *stack_end));

#endif
