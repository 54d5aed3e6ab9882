/* Block copies, the C library's memory and string functions, its allocator, and vector operations
 * with lanes. */
#ifndef PAPIINSTR_RUNTIME_SIMULATION_OPERATIONS_H
#define PAPIINSTR_RUNTIME_SIMULATION_OPERATIONS_H

#include "common/simulation_abi.h"

/* For struct pi_simulation. It reads no more than the operation itself does. */
void pi_describe_operation(struct pi_code_place *place, uint64_t operation, const void *a,
                           const void *b, uint64_t n);

#endif
