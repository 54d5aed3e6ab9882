/* The distribution of one site's durations on one thread. */
#ifndef PAPIINSTR_RUNTIME_RECORD_DURATIONS_H
#define PAPIINSTR_RUNTIME_RECORD_DURATIONS_H

#include "common/results/percentile.h"
#include "runtime/base/check.h"
#include "runtime/base/table.h"
#include "runtime/sources/clock.h"

/* Counts for a range of buckets. The range never changes, so whoever has the pointer can read them,
 * even while their thread replaces them. */
struct pi_buckets {
  uint32_t first, end;
  uint64_t counts[];
};

/* Buckets exist only from the shortest duration to the longest. All zeros is empty. */
struct pi_durations {
  uint64_t shortest; /* in the unit of pi_time() */
  /* So many durations from the shortest on are ordinary: no new maximum, and not among the slowest
   * calls. One comparison thus tells a probe that it need only count. Any lower number is safe. */
  uint64_t span;
  uint64_t scale;     /* a copy of pi_bucket_scale */
  uintptr_t bucket_0; /* where that bucket would be; only those in `buckets` exist */
  /* A probe leaves its duration here and counts the one before. Finding a bucket takes 20 cycles,
   * and so they pass while the clock is read, not after it. */
  uint64_t latest, latest_weight;
  struct pi_buckets *buckets;
  uint64_t longest;
};

/* Fixed when measuring starts, so that a duration always falls in the same bucket. */
PI_SHARED uint64_t pi_bucket_scale;

PI_INLINE uint64_t pi_bucket_of(uint64_t scale, uint64_t duration) {
  uint64_t ns = pi_scale_to_ns(scale, duration);
  uint64_t shift = pi_bucket_shift(ns);
  return (shift << PI_BUCKET_BITS) + (ns >> shift);
}

PI_INLINE uint64_t *pi_bucket(const struct pi_durations *durations, uint64_t bucket) {
  return (uint64_t *)(durations->bucket_0 + bucket * sizeof(uint64_t));
}

uint64_t pi_bucket_low_ns(uint64_t bucket);

/* With the probes' cost taken off, noise can make a single duration negative. */
PI_INLINE uint64_t pi_duration(uint64_t elapsed) {
  return pi_opaque(pi_clamped((int64_t)elapsed < 0, PI_CLAMP_DURATION) ? 0 : elapsed);
}

PI_INLINE bool pi_is_ordinary(const struct pi_durations *durations, uint64_t duration) {
  uint64_t shortest = durations->shortest, span = durations->span;
  PI_LOAD_TOGETHER(shortest, span);
  return duration - shortest < span;
}

/* The duration must be ordinary. */
PI_INLINE void pi_durations_count(struct pi_durations *durations, uint64_t duration,
                                  uint64_t weight) {
  if (!PI_CLOCK_IS_SLOW) {
    *pi_bucket(durations, pi_bucket_of(durations->scale, duration)) += weight;
    return;
  }
  uint64_t *bucket = pi_bucket(durations, pi_bucket_of(durations->scale, durations->latest));
  uint64_t count = *bucket + durations->latest_weight;
  durations->latest = duration;
  durations->latest_weight = weight;
  *bucket = count;
}

PI_INLINE bool pi_durations_have_bucket(const struct pi_durations *durations, uint64_t bucket) {
  const struct pi_buckets *buckets = durations->buckets;
  return buckets && bucket >= buckets->first && bucket < buckets->end;
}

/* For any duration, straight to its bucket. It is left out if memory runs out. */
void pi_durations_add(struct pi_durations *durations, struct pi_arena *arena, uint64_t duration,
                      uint64_t weight);
void pi_durations_merge(struct pi_durations *into, struct pi_arena *arena,
                        const struct pi_durations *from);

/* How many there are, and about their sum. */
uint64_t pi_durations_total(const struct pi_durations *durations, uint64_t *sum_ns);

#endif
