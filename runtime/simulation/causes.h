/* Why a cache missed. A line's first touch would miss in any cache. Any other miss is one of
 * capacity if a cache of the same size with a single set would have missed too, and else one of
 * conflict. */
#ifndef PAPIINSTR_RUNTIME_SIMULATION_CAUSES_H
#define PAPIINSTR_RUNTIME_SIMULATION_CAUSES_H

#include "runtime/base/machine.h"

#include <stdbool.h>
#include <stddef.h>

/* That cache with a single set. Its lines are numbered from 1; number 0 heads their ring. */
struct pi_full_cache {
  struct pi_full_line {
    uint64_t line;
    uint32_t newer, older, same_hash;
  } * lines;
  uint32_t *first_with_hash;
  uint32_t capacity, used, hash_shift;
  bool is_changing; /* stays set if a signal handler jumps away, which leaves the links broken */
};

size_t pi_full_cache_size(uint64_t capacity);
/* `memory` is zeros. */
struct pi_full_cache pi_full_cache_at(void *memory, uint64_t capacity);
/* Returns whether it hit. */
bool pi_full_cache_use(struct pi_full_cache *cache, uint64_t line);

enum {
  PI_SEEN_BITS = 22,
  PI_MOST_SEEN = 3 << (PI_SEEN_BITS - 2), /* groups of 64 lines: 12 GiB of usual ones */
};

/* The lines that were ever touched. All zeros is none. */
struct pi_seen_lines {
  uint64_t count;
  struct {
    uint64_t group, lines;
  } cells[1 << PI_SEEN_BITS];
};

/* Returns whether it is new. Once the table is full, the lines of further groups always are. */
bool pi_see_line(struct pi_seen_lines *seen, uint64_t line);
PI_SHARED bool pi_seen_too_much;

#endif
