/* Cells that several files have. All need the lock. */
#ifndef PAPIINSTR_RUNTIME_OUTPUT_CELLS_H
#define PAPIINSTR_RUNTIME_OUTPUT_CELLS_H

#include "common/results/percentile.h"
#include "runtime/output/measures.h"
#include "runtime/snapshot/rows.h"

/* The buckets that were hit; valid until the next call. */
struct pi_histogram pi_histogram_of(const struct pi_output *output,
                                    const struct pi_durations *durations);
struct pi_bucket_list pi_bucket_list_of(const struct pi_histogram *histogram);

static inline bool pi_has_items(unsigned profile) {
  return profile & (PI_COUNTS_ROUNDS | PI_HAS_ITEMS);
}

/* Fills the PI_CALLS_COLUMNS of a row's empty cells. */
#define PI_FILL_CALLS(file, cells, output, sums, profile, histogram)                               \
  do {                                                                                             \
    (cells).cost = pi_cost_of_sums(output, sums);                                                  \
    (cells).min_ns = (histogram).min_ns;                                                           \
    (cells).max_ns = (histogram).max_ns;                                                           \
    (cells).sampled = (sums)->sampled;                                                             \
    (cells).items = pi_has_items(profile) ? (int64_t)(sums)->items : MISSING;                      \
    pi_fill_percentiles(file, &(cells), &(histogram));                                             \
  } while (0)

/* `thread` is the key of a pi_site_row; `buffer` has PI_NUMBER_SIZE + 1 bytes. */
const char *pi_thread_text(char *buffer, uint64_t thread);
const struct pi_function *pi_last_function(const struct pi_callpath_row *row);
/* `buffer` has PI_CALLPATH_SIZE bytes. */
const char *pi_callpath_row_text(char *buffer, const struct pi_callpath_row *row);

#endif
