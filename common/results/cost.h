/* The numbers of one row of results: how often it ran, and a figure for each measure. */
#ifndef PAPIINSTR_COMMON_RESULTS_COST_H
#define PAPIINSTR_COMMON_RESULTS_COST_H

#include <stdint.h>

/* An empty cell: not measured, or not in every process that ran the row. True values are never
 * negative. */
#define MISSING INT64_C(-1)

enum scope {
  INCLUSIVE,
  SELF,
  SCOPE_COUNT,
};

struct figure {
  int64_t value[SCOPE_COUNT];
};

/* How far an estimate from samples can be from the truth. */
struct margin {
  int64_t error;
  int64_t bias;          /* the part of `error` that does not average out over processes */
  double squared_chance; /* the rest, unrounded; only sums keep it */
};

/* All zeros is a row that never ran. */
struct cost {
  int64_t count;         /* `calls` or `count` */
  unsigned figure_count; /* the measures past these are missing */
  struct figure *figures;
  struct margin (*margins)[SCOPE_COUNT]; /* one for each figure; null if all are exact */
};

#endif
