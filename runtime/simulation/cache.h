/* A set-associative cache that replaces the least recently used block: a line, or a page. */
#ifndef PAPIINSTR_RUNTIME_SIMULATION_CACHE_H
#define PAPIINSTR_RUNTIME_SIMULATION_CACHE_H

#include "runtime/base/machine.h"

#include <stdbool.h>

struct pi_cache {
  uint64_t *blocks; /* set by set, most recent first; 0 is none */
  uint64_t sets, ways;
  uint64_t set_mask; /* 0 unless there are several sets, and a power of two */
};

PI_INLINE uint64_t pi_cache_set(const struct pi_cache *cache, uint64_t block) {
  return cache->set_mask ? block & cache->set_mask : block % cache->sets;
}

enum pi_lookup {
  PI_MOST_RECENT,
  PI_HIT,
  PI_MISS,
};

PI_INLINE enum pi_lookup pi_cache_use(const struct pi_cache *cache, uint64_t set, uint64_t block) {
  uint64_t *way = cache->blocks + set * cache->ways, *end = way + cache->ways;
  uint64_t moving = *way;
  if (moving == block)
    return PI_MOST_RECENT;
  for (*way++ = block; way != end; way++) {
    uint64_t older = *way;
    *way = moving;
    if (older == block)
      return PI_HIT;
    moving = older;
  }
  return PI_MISS;
}

#endif
