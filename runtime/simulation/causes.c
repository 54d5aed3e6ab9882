#include "runtime/simulation/causes.h"

#include "runtime/base/table.h"

enum {
  LONGEST_LIST = 64
};

bool pi_seen_too_much;

static unsigned hash_bits(uint64_t capacity) {
  return 65 - (unsigned)__builtin_clzll(capacity);
}

size_t pi_full_cache_size(uint64_t capacity) {
  return (capacity + 1) * sizeof(struct pi_full_line) + (sizeof(uint32_t) << hash_bits(capacity));
}

struct pi_full_cache pi_full_cache_at(void *memory, uint64_t capacity) {
  struct pi_full_line *lines = memory;
  return (struct pi_full_cache){lines, (uint32_t *)(lines + capacity + 1), (uint32_t)capacity,
                                0,     64 - hash_bits(capacity),           false};
}

/* The link that holds the line's number, or else the one at the end of its list. A list
 * can be bent into a loop by a signal handler that gets into the model, so a long one is cut. */
static uint32_t *link_to(struct pi_full_cache *cache, uint64_t line) {
  uint32_t *link = &cache->first_with_hash[pi_hash_number(line) >> cache->hash_shift];
  for (int length = 1; *link && cache->lines[*link].line != line; length++) {
    link = &cache->lines[*link].same_hash;
    if (PI_UNLIKELY(length == LONGEST_LIST))
      *link = 0;
  }
  return link;
}

static void leave_ring(struct pi_full_line *lines, uint32_t number) {
  lines[lines[number].newer].older = lines[number].older;
  lines[lines[number].older].newer = lines[number].newer;
}

static uint32_t take_number(struct pi_full_cache *cache) {
  if (cache->used < cache->capacity)
    return ++cache->used;
  uint32_t oldest = cache->lines->newer;
  leave_ring(cache->lines, oldest);
  *link_to(cache, cache->lines[oldest].line) = cache->lines[oldest].same_hash;
  return oldest;
}

static __attribute__((noinline)) void empty(struct pi_full_cache *cache) {
  for (uint64_t hash = 0; hash <= UINT64_MAX >> cache->hash_shift; hash++)
    cache->first_with_hash[hash] = 0;
  cache->used = cache->lines->newer = cache->lines->older = 0;
}

bool pi_full_cache_use(struct pi_full_cache *cache, uint64_t line) {
  struct pi_full_line *lines = cache->lines;
  if (PI_UNLIKELY(cache->is_changing))
    empty(cache);
  cache->is_changing = true;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  uint32_t number = *link_to(cache, line);
  bool hit = number != 0;
  if (hit) {
    leave_ring(lines, number);
  } else {
    number = take_number(cache);
    lines[number].line = line;
    lines[number].same_hash = 0;
    *link_to(cache, line) = number;
  }
  lines[number].newer = 0;
  lines[number].older = lines->older;
  lines[lines->older].newer = number;
  lines->older = number;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  cache->is_changing = false;
  return hit;
}

/* Sixteen neighbouring groups stay neighbours, so that little of the table is ever mapped in. */
bool pi_see_line(struct pi_seen_lines *seen, uint64_t line) {
  uint64_t group = line / 64, bit = UINT64_C(1) << line % 64;
  uint64_t cell = (pi_hash_number(group / 16) >> (64 - PI_SEEN_BITS) & ~UINT64_C(15)) + group % 16;
  while (seen->cells[cell].lines && seen->cells[cell].group != group)
    cell = (cell + 17) % (1 << PI_SEEN_BITS);
  uint64_t before = seen->cells[cell].lines;
  if (!before && seen->count == PI_MOST_SEEN)
    return pi_seen_too_much = true;
  seen->count += !before;
  seen->cells[cell].group = group;
  seen->cells[cell].lines = before | bit;
  return !(before & bit);
}
