/* The lines of the source that have missed. Each is numbered and its text copied at its first miss,
 * so the figures outlive a library that is unloaded. Any thread may add one, without a lock. */
#ifndef PAPIINSTR_RUNTIME_SIMULATION_PLACES_H
#define PAPIINSTR_RUNTIME_SIMULATION_PLACES_H

#include "runtime/base/machine.h"
#include "common/simulation_abi.h"

#include <stdbool.h>
#include <stddef.h>

enum {
  PI_MOST_PLACES = 1 << 18,
  PI_OTHER_PLACES = 1, /* the number of all those past the limit */
};

struct pi_known_place {
  const char *function, *symbol, *file, *source_file;
  uint32_t line;
};

/* False if memory ran out. */
bool pi_places_start(void);
uint32_t pi_number_place(struct pi_code_place *place);

PI_INLINE uint32_t pi_place_number(struct pi_code_place *place) {
  uint32_t number = __atomic_load_n(&place->id, __ATOMIC_ACQUIRE);
  return number ? number : pi_number_place(place);
}

/* All numbers are below this. Only one that has a miss is sure to be filled in. */
uint32_t pi_places_end(void);
const struct pi_known_place *pi_known_place(uint32_t number);

/* Zeros that take memory only where they are used. Null if there is no room. */
void *pi_reserve_zeros(size_t size);

#endif
