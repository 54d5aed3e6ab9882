#include "runtime/durations.h"

#include <string.h>

uint64_t pi_bucket_scale;

enum {
  OCTAVE = 1 << PI_BUCKET_BITS
};

uint64_t pi_bucket_low_ns(uint64_t bucket) {
  if (bucket < OCTAVE)
    return bucket;
  return (OCTAVE + bucket % OCTAVE) << (bucket / OCTAVE - 1);
}

/* Grows by at least half each time, so the copies that it leaves behind add up to little. */
static bool make_room(struct pi_durations *durations, struct pi_arena *arena, uint32_t bucket) {
  uint32_t first = durations->first, end = first + durations->count;
  if (bucket >= first && bucket < end)
    return true;
  uint32_t spare = durations->count / 2;
  if (!durations->count || bucket < first)
    first = bucket > spare ? bucket - spare : 0;
  if (bucket >= end)
    end = bucket + spare + 1;
  uint64_t *buckets = pi_alloc_touched(arena, (end - first) * sizeof *buckets);
  if (!buckets)
    return false;
  if (durations->count)
    memcpy(buckets + (durations->first - first), pi_bucket(durations, durations->first),
           durations->count * sizeof *buckets);
  durations->scale = pi_bucket_scale;
  durations->bucket_0 = (uintptr_t)buckets - first * sizeof *buckets;
  durations->first = first;
  durations->count = end - first;
  return true;
}

void pi_durations_add(struct pi_durations *durations, struct pi_arena *arena, uint64_t duration,
                      uint64_t weight) {
  if (!make_room(durations, arena, (uint32_t)pi_bucket_of(pi_bucket_scale, duration)))
    return;
  uint64_t end = durations->shortest + durations->span;
  if (!durations->span || duration < durations->shortest)
    durations->shortest = duration;
  durations->span = (duration < end ? end : duration + 1) - durations->shortest;
  pi_durations_count(durations, duration, weight);
}

void pi_durations_merge(struct pi_durations *into, struct pi_arena *arena,
                        const struct pi_durations *from) {
  if (!from->span)
    return;
  pi_durations_add(into, arena, from->shortest, 0);
  pi_durations_add(into, arena, from->shortest + from->span - 1, 0);
  for (uint32_t bucket = from->first; bucket < from->first + from->count; bucket++)
    if (bucket - into->first < into->count)
      *pi_bucket(into, bucket) += *pi_bucket(from, bucket);
}

uint64_t pi_durations_percentile_ns(const struct pi_durations *durations, unsigned percent) {
  pi_unsigned_wide total = 0, seen = 0;
  for (uint32_t i = 0; i < durations->count; i++)
    total += *pi_bucket(durations, durations->first + i);
  uint64_t bucket = durations->first;
  while ((seen += *pi_bucket(durations, bucket)) * 100 < total * percent)
    bucket++;
  return (pi_bucket_low_ns(bucket) + pi_bucket_low_ns(bucket + 1)) / 2;
}
