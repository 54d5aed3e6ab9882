#include "common/results/percentile.h"

/* The digits of the column's name are those of a fraction: p999_ns is 0.999. */
static int64_t percentile(const struct pi_histogram *histogram, __uint128_t total,
                          const char *name) {
  uint64_t above = 0, below = 1;
  for (const char *digit = name + 1; *digit != '_'; digit++, below *= 10)
    above = 10 * above + (uint64_t)(*digit - '0');
  __uint128_t rank = total * above, seen = 0;
  const struct pi_bucket_cells *bucket = histogram->buckets;
  while ((seen += (uint64_t)bucket->count) * below < rank)
    bucket++;
  int64_t middle = bucket->low_ns + (bucket->high_ns - bucket->low_ns) / 2;
  return middle < histogram->min_ns   ? histogram->min_ns
         : middle > histogram->max_ns ? histogram->max_ns
                                      : middle;
}

void pi_fill_percentiles(enum pi_file_id file, void *cells, const struct pi_histogram *histogram) {
  __uint128_t total = 0;
  for (size_t i = 0; i < histogram->count; i++)
    total += (uint64_t)histogram->buckets[i].count;
  if (!total || histogram->max_ns == MISSING)
    return;
  PI_FOR_EACH_COLUMN(column, file) {
    if (column->merge == PI_MERGE_PERCENTILE && PI_CELL(int64_t, cells, column) == MISSING)
      PI_CELL(int64_t, cells, column) = percentile(histogram, total, column->name);
  }
}
