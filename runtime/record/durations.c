#include "runtime/record/durations.h"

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
  if (pi_durations_have_bucket(durations, bucket))
    return true;
  const struct pi_buckets *old = durations->buckets;
  uint32_t count = old ? old->end - old->first : 0, spare = count / 2;
  uint32_t first = old && old->first < bucket ? old->first : bucket > spare ? bucket - spare : 0;
  uint32_t end = old && old->end > bucket ? old->end : bucket + spare + 1;
  struct pi_buckets *grown =
      pi_alloc_touched(arena, sizeof *grown + (end - first) * sizeof(uint64_t));
  if (!grown)
    return false;
  *grown = (struct pi_buckets){first, end};
  if (old)
    memcpy(grown->counts + (old->first - first), old->counts, count * sizeof(uint64_t));
  durations->scale = pi_bucket_scale;
  durations->bucket_0 = (uintptr_t)grown->counts - first * sizeof(uint64_t);
  __atomic_store_n(&durations->buckets, grown, __ATOMIC_RELEASE);
  return true;
}

void pi_durations_add(struct pi_durations *durations, struct pi_arena *arena, uint64_t duration,
                      uint64_t weight) {
  if (!durations->buckets)
    durations->shortest = durations->latest = durations->longest = duration;
  if (!make_room(durations, arena, (uint32_t)pi_bucket_of(pi_bucket_scale, duration)))
    return;
  if (duration < durations->shortest)
    durations->shortest = duration;
  if (duration > durations->longest)
    durations->longest = duration;
  durations->span = durations->longest - durations->shortest + 1;
  *pi_bucket(durations, pi_bucket_of(pi_bucket_scale, duration)) += weight;
}

void pi_durations_merge(struct pi_durations *into, struct pi_arena *arena,
                        const struct pi_durations *from) {
  const struct pi_buckets *buckets = __atomic_load_n(&from->buckets, __ATOMIC_ACQUIRE);
  if (!buckets)
    return;
  pi_durations_add(into, arena, from->shortest, 0);
  pi_durations_add(into, arena, from->longest, 0);
  pi_durations_add(into, arena, from->latest, from->latest_weight);
  for (uint32_t bucket = buckets->first; bucket < buckets->end; bucket++)
    if (pi_durations_have_bucket(into, bucket))
      *pi_bucket(into, bucket) += buckets->counts[bucket - buckets->first];
}

static uint64_t middle_ns(uint64_t bucket) {
  return (pi_bucket_low_ns(bucket) + pi_bucket_low_ns(bucket + 1)) / 2;
}

uint64_t pi_durations_total(const struct pi_durations *durations, uint64_t *sum_ns) {
  uint64_t count = durations->latest_weight;
  *sum_ns = count * pi_scale_to_ns(pi_bucket_scale, durations->latest);
  const struct pi_buckets *buckets = durations->buckets;
  for (uint32_t i = 0; buckets && i < buckets->end - buckets->first; i++) {
    count += buckets->counts[i];
    *sum_ns += buckets->counts[i] ? buckets->counts[i] * middle_ns(buckets->first + i) : 0;
  }
  return count;
}
