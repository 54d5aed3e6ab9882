/* Zeros in place of memory that a forked child has lost, for code that may still use it. */
#ifndef PAPIINSTR_RUNTIME_BASE_BLANK_H
#define PAPIINSTR_RUNTIME_BASE_BLANK_H

#include <stdbool.h>
#include <stddef.h>

/* Maps the pages that hold this range. False if `start` is null or one of them is in use. */
bool pi_map_blank(const volatile void *start, size_t size);

#endif
