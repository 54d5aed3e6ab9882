#include "runtime/output/cells.h"

struct pi_histogram pi_histogram_of(const struct pi_output *output,
                                    const struct pi_durations *durations) {
  static struct pi_bucket_cells buckets[PI_MOST_BUCKETS];
  if (!durations->buckets || pi_is_simulated())
    return (struct pi_histogram){.min_ns = MISSING, .max_ns = MISSING};
  size_t count = 0;
  for (uint64_t at = durations->buckets->first; at < durations->buckets->end; at++)
    if (*pi_bucket(durations, at))
      buckets[count++] =
          (struct pi_bucket_cells){(int64_t)pi_bucket_low_ns(at), (int64_t)pi_bucket_low_ns(at + 1),
                                   (int64_t)*pi_bucket(durations, at)};
  return (struct pi_histogram){buckets, count,
                               (int64_t)pi_clock_ns(output->clock, durations->shortest),
                               (int64_t)pi_clock_ns(output->clock, durations->longest)};
}

struct pi_bucket_list pi_bucket_list_of(const struct pi_histogram *histogram) {
  return (struct pi_bucket_list){(struct pi_bucket_cells *)histogram->buckets,
                                 .count = (unsigned)histogram->count};
}

const char *pi_thread_text(char *buffer, uint64_t thread) {
  if (thread >= PI_OTHER_THREADS)
    return thread == PI_OTHER_THREADS ? "other" : "unknown";
  *pi_format_number(buffer, thread) = '\0';
  return buffer;
}

const struct pi_function *pi_last_function(const struct pi_callpath_row *row) {
  return (const struct pi_function *)(uintptr_t)row->entry.key;
}

static const char *step_to_caller(const void **at) {
  const struct pi_callpath_row *row = *at, *caller = row->entry.owner;
  *at = caller->id ? caller : NULL;
  return pi_last_function(row)->description->name;
}

const char *pi_callpath_row_text(char *buffer, const struct pi_callpath_row *row) {
  return pi_callpath_text(buffer, row, step_to_caller);
}
