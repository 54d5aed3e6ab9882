#include "runtime/record/entry_copy.h"

#include "runtime/record/sample.h"
#include "runtime/record/slowest.h"
#include "runtime/record/values.h"

struct copier {
  struct pi_saving *saving;
  struct pi_arena *arena;
};

static void *copy_of(struct copier copier, const void *from, size_t size) {
  return from ? pi_saving_copy(copier.saving, copier.arena, from, size) : NULL;
}

__attribute__((no_sanitize("thread"))) static void copy_buckets(struct copier copier,
                                                                struct pi_durations *durations) {
  const struct pi_buckets *buckets = durations->buckets;
  size_t count = buckets && buckets->end > buckets->first ? buckets->end - buckets->first : 0;
  durations->buckets = copy_of(copier, buckets, sizeof *buckets + count * sizeof(uint64_t));
}

static void copy_slow_calls(struct copier copier, struct pi_slowest *slowest) {
  for (unsigned i = 0; slowest && i < slowest->count; i++)
    slowest->calls[i] = copy_of(copier, slowest->calls[i], pi_slow_call_size());
}

static void *copy_site(struct copier copier, const struct pi_thread_site *site) {
  struct pi_thread_site *copy = copy_of(copier, site, sizeof *site);
  if (!copy)
    return NULL;
  copy_buckets(copier, &copy->durations);
  copy->slowest_before = copy_of(copier, copy->slowest_before, sizeof *copy->slowest_before);
  copy_slow_calls(copier, &copy->slowest);
  copy_slow_calls(copier, copy->slowest_before);
  return copy;
}

void *pi_copy_entry(struct pi_saving *saving, struct pi_arena *arena, enum pi_entry_kind kind,
                    const struct pi_entry *entry) {
  struct copier copier = {saving, arena};
  size_t figures = pi_measure_count() * sizeof(struct pi_figure);
  if (kind == PI_SITE_ENTRY)
    return copy_site(copier, (const struct pi_thread_site *)entry);
  if (kind == PI_PIECE_ENTRY) {
    bool is_timed =
        ((const struct pi_site *)entry->owner)->timed_pieces && entry->key != PI_DISTINCT_PATHS_KEY;
    return copy_of(copier, entry, sizeof(struct pi_piece) + (is_timed ? figures : 0));
  }
  if (kind == PI_VALUE_ENTRY) {
    struct pi_value *value = copy_of(copier, entry, sizeof *value + figures);
    if (value)
      copy_buckets(copier, &value->durations);
    return value;
  }
  struct pi_callpath *callpath = copy_of(copier, entry, pi_callpath_size());
  if (callpath && callpath->sample)
    callpath->sample = copy_of(copier, callpath->sample, pi_sample_size());
  return callpath;
}
