#include "runtime/base/own_memory.h"

struct pi_range pi_own_ranges[PI_MOST_OWN_RANGES];
bool pi_own_memory_stays_unlocked;

static struct pi_range *exchange_start(uintptr_t from, uintptr_t to) {
  for (struct pi_range *range = pi_own_ranges; range < pi_own_ranges + PI_MOST_OWN_RANGES; range++)
    if (__atomic_load_n(&range->start, __ATOMIC_RELAXED) == from &&
        __atomic_compare_exchange_n(&range->start, &(uintptr_t){from}, to, false, __ATOMIC_RELAXED,
                                    __ATOMIC_RELAXED))
      return range;
  return NULL;
}

void pi_own_memory_add(const void *start, size_t size) {
  struct pi_range *range = exchange_start(0, (uintptr_t)start);
  if (range)
    __atomic_store_n(&range->end, (uintptr_t)start + size, __ATOMIC_RELAXED);
}

void pi_own_memory_remove(const void *start) {
  exchange_start((uintptr_t)start, 0);
}
