/* What the rows of functions, sites and values have in common, and sums of such rows. */
#ifndef PAPIINSTR_CLI_VIEW_CALLS_ROW_H
#define PAPIINSTR_CLI_VIEW_CALLS_ROW_H

#include "cli/result/result.h"

/* It has the layout of those rows' cells from their `cost` on. */
struct __attribute__((may_alias)) calls_row {
  PI_CALLS_COLUMNS(PI_MEMBER)
};

#define CALLS_ROW(row) ((const struct calls_row *)&(row)->cost)

/* All zeros is the sum of no rows. Its memory is the result's. */
struct calls_sum {
  struct calls_row row;
  struct pi_bucket_list histogram;
};

/* The sum has percentiles if it is of one row, or once it is finished, if all had a histogram. */
void calls_add(const struct result *result, struct calls_sum *sum, const struct calls_row *row,
               const struct pi_bucket_list *histogram);
void calls_finish(struct calls_sum *sum);

/* For each function, by its index, the sum of its busy calls: those that had items. The sum has no
 * items unless by= tells them from the empty ones. Free the array with g_free. */
struct calls_sum *busy_calls(const struct result *result);

/* A `value` cell with C++ names demangled, to be freed with g_free. */
char *value_text(const char *value);

#endif
