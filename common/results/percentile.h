/* Percentiles of a histogram of durations. */
#ifndef PAPIINSTR_COMMON_RESULTS_PERCENTILE_H
#define PAPIINSTR_COMMON_RESULTS_PERCENTILE_H

#include "common/results/schema.h"

enum {
  /* 16 buckets for each power of two put a bucket's middle within 3.2% of all that it holds. */
  PI_BUCKET_BITS = 4,
  PI_MOST_BUCKETS = 64 << PI_BUCKET_BITS,
};

/* The logarithm of the width of the bucket that holds `ns`. */
static inline uint64_t pi_bucket_shift(uint64_t ns) {
  return 63 - PI_BUCKET_BITS - (uint64_t)__builtin_clzll(ns | 1 << PI_BUCKET_BITS);
}

struct pi_histogram {
  const struct pi_bucket_cells *buckets; /* shortest first */
  size_t count;
  int64_t min_ns, max_ns;
};

/* Fills the empty percentile cells of a row of `file`. Each is the middle of the bucket that holds
 * the call of that rank, kept within the minimum and the maximum. */
void pi_fill_percentiles(enum pi_file_id file, void *cells, const struct pi_histogram *histogram);

#endif
