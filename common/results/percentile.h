/* Percentiles of a histogram of durations. */
#ifndef PAPIINSTR_COMMON_RESULTS_PERCENTILE_H
#define PAPIINSTR_COMMON_RESULTS_PERCENTILE_H

#include "common/results/schema.h"

struct pi_histogram {
  const struct pi_bucket_cells *buckets; /* shortest first */
  size_t count;
  int64_t min_ns, max_ns;
};

/* Fills the empty percentile cells of a row of `file`. Each is the middle of the bucket that holds
 * the call of that rank, kept within the minimum and the maximum. */
void pi_fill_percentiles(enum pi_file_id file, void *cells, const struct pi_histogram *histogram);

#endif
