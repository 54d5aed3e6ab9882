/* Which mappings are the runtime's, so that mlockall need not charge them to the program. */
#ifndef PAPIINSTR_RUNTIME_BASE_OWN_MEMORY_H
#define PAPIINSTR_RUNTIME_BASE_OWN_MEMORY_H

#include "runtime/base/machine.h"

#include <stdbool.h>
#include <stddef.h>

enum {
  PI_MOST_OWN_RANGES = 1024 /* further mappings pass for the program's */
};

struct pi_range {
  uintptr_t start, end; /* a start of 0 is no range */
};

PI_SHARED struct pi_range pi_own_ranges[PI_MOST_OWN_RANGES];
/* Set once the program locks all that is mapped from now on, under a limit. */
PI_SHARED bool pi_own_memory_stays_unlocked;

void pi_own_memory_add(const void *start, size_t size);
void pi_own_memory_remove(const void *start);

#endif
