/* Addresses as they would be without randomization, so that runs repeat. The kernel shifts the
 * executable, its heap, other mappings and the main stack each by an amount of its own. */
#ifndef PAPIINSTR_RUNTIME_SIMULATION_LAYOUT_H
#define PAPIINSTR_RUNTIME_SIMULATION_LAYOUT_H

#include "runtime/base/machine.h"

enum {
  PI_AREAS = 4
};

struct pi_layout {
  uintptr_t starts[PI_AREAS]; /* rising; the first is 0 */
  uint64_t shifts[PI_AREAS];  /* each a multiple of the granule */
};

PI_SHARED struct pi_layout pi_layout;

void pi_layout_start(void);
/* The stack's top depends on the environment too, so `main` says where its frame is. */
void pi_layout_set_stack(const void *main_frame);

/* It is far from 0, which caches take for no block. */
PI_INLINE uint64_t pi_steady_address(uintptr_t address) {
  unsigned area = (address >= pi_layout.starts[1]) + (address >= pi_layout.starts[2]) +
                  (address >= pi_layout.starts[3]);
  return address + pi_layout.shifts[area];
}

#endif
