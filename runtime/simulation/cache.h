/* A set-associative cache that replaces the least recently used block: a line, or a page.
 *
 * Each way has the time of its last use. Keeping ways in order would take a loop whose end the
 * processor cannot predict, which costs more than all the rest of a lookup. */
#ifndef PAPIINSTR_RUNTIME_SIMULATION_CACHE_H
#define PAPIINSTR_RUNTIME_SIMULATION_CACHE_H

#include "runtime/base/machine.h"

#include <stdbool.h>
#include <stddef.h>

struct pi_way {
  uint64_t block; /* 0 is none */
  uint64_t used;
};

struct pi_cache {
  struct pi_way *ways; /* set by set */
  uint64_t sets, width;
  uint64_t set_mask;    /* 0 unless there are several sets, and a power of two */
  uint64_t reciprocal;  /* UINT64_MAX / sets */
  unsigned char *hints; /* by a block's low bits: where in its set such a block was last found */
  uint64_t hint_mask;
};

/* The number of the first way of the block's set. A division would take as long as a lookup. */
PI_INLINE uint64_t pi_cache_set(const struct pi_cache *cache, uint64_t block) {
  uint64_t set = block & cache->set_mask;
  if (PI_UNLIKELY(!cache->set_mask)) {
    set = block - (uint64_t)((pi_unsigned_wide)block * cache->reciprocal >> 64) * cache->sets;
    set -= set >= cache->sets ? cache->sets : 0;
  }
  return set * cache->width;
}

/* Null if the block is not there. */
PI_INLINE struct pi_way *pi_cache_find(const struct pi_cache *cache, struct pi_way *set,
                                       uint64_t block) {
  unsigned char *hint = &cache->hints[block & cache->hint_mask];
  if (!PI_UNLIKELY(set[*hint].block != block))
    return &set[*hint];
#pragma GCC unroll 4
  for (uint64_t way = 0; way < cache->width; way++) {
    if (PI_UNLIKELY(set[way].block == block)) {
      *hint = (unsigned char)way;
      return &set[way];
    }
  }
  return NULL;
}

/* The search for the oldest way of a set. It goes by age and not by time, since a signal can set
 * the clock back, and what then lies in the future should not stay in the cache for ever. */
struct pi_oldest {
  uint64_t age, way;
};

PI_INLINE struct pi_oldest pi_older(struct pi_oldest oldest, uint64_t age, uint64_t way) {
  uint64_t chosen = age > oldest.age ? way : oldest.way; /* not to be made a branch */
  return (struct pi_oldest){age > oldest.age ? age : oldest.age, pi_opaque(chosen)};
}

/* The way that the block is to take. */
PI_INLINE struct pi_way *pi_cache_oldest(const struct pi_cache *cache, struct pi_way *set,
                                         uint64_t block, uint64_t now) {
  struct pi_oldest oldest = {0, 0};
#pragma GCC unroll 4
  for (uint64_t way = 0; way < cache->width; way++)
    oldest = pi_older(oldest, now - set[way].used, way);
  cache->hints[block & cache->hint_mask] = (unsigned char)oldest.way;
  return &set[oldest.way];
}

/* Returns whether it hit. */
PI_INLINE bool pi_cache_use(const struct pi_cache *cache, uint64_t block, uint64_t now) {
  struct pi_way *set = cache->ways + pi_cache_set(cache, block);
  struct pi_way *found = pi_cache_find(cache, set, block);
  *(found ? found : pi_cache_oldest(cache, set, block, now)) = (struct pi_way){block, now};
  return found;
}

#endif
