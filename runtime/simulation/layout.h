/* Addresses as they would be without randomization, so that runs repeat. The kernel shifts the
 * executable, its heap, each library, other mappings and the main stack by amounts of their own. */
#ifndef PAPIINSTR_RUNTIME_SIMULATION_LAYOUT_H
#define PAPIINSTR_RUNTIME_SIMULATION_LAYOUT_H

#include "runtime/base/machine.h"

enum pi_area {
  PI_EXECUTABLE,
  PI_HEAP,
  PI_MAPPINGS,
  PI_LIBRARIES, /* and whatever else was mapped before measuring began */
  PI_STACK,
  PI_AREAS
};

struct pi_layout {
  uintptr_t starts[PI_AREAS]; /* rising; the first is 0 */
  uint64_t shifts[PI_AREAS];  /* each a multiple of the granule */
};

PI_SHARED struct pi_layout pi_layout;

void pi_layout_start(void);
/* The stack starts anywhere within a granule. If `main` is simulated, it aligns its frame and says
 * where that is. */
void pi_layout_set_stack(const void *main_frame);

uint64_t pi_library_shift(uintptr_t address);

/* It is far from 0, which caches take for no block. */
PI_INLINE uint64_t pi_steady_address(uintptr_t address) {
  const uintptr_t *starts = pi_layout.starts;
  unsigned area = (address >= starts[1]) + (address >= starts[2]) + (address >= starts[3]) +
                  (address >= starts[4]);
  return address +
         (PI_UNLIKELY(area == PI_LIBRARIES) ? pi_library_shift(address) : pi_layout.shifts[area]);
}

#endif
