/* Calls of the program's that the plugin tells us of. */
#ifndef PAPIINSTR_RUNTIME_PROCESS_NOTICES_H
#define PAPIINSTR_RUNTIME_PROCESS_NOTICES_H

#include <stdint.h>

uintptr_t pi_notice(uint64_t notice, uintptr_t argument);

#endif
