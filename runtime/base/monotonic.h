/* The kernel's steady clock, for deadlines. */
#ifndef PAPIINSTR_RUNTIME_BASE_MONOTONIC_H
#define PAPIINSTR_RUNTIME_BASE_MONOTONIC_H

#include <stdint.h>

uint64_t pi_monotonic_ns(void);

#endif
