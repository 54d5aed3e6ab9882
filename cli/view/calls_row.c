#include "cli/view/calls_row.h"

#include "cli/base/symbol.h"
#include "cli/result/store.h"
#include "common/results/percentile.h"

#include <math.h>
#include <string.h>

void calls_add(const struct result *result, struct calls_sum *sum, const struct calls_row *row,
               const struct pi_bucket_list *histogram) {
  struct calls_row *total = &sum->row;
  struct cost cost = total->cost;
  if (cost.count == 0) {
    *total = *row;
  } else if (row->cost.count > 0) {
    total->min_ns = value_merge(PI_MERGE_LEAST, total->min_ns, row->min_ns);
    total->max_ns = value_merge(PI_MERGE_MOST, total->max_ns, row->max_ns);
    total->p50_ns = total->p99_ns = total->p999_ns = MISSING;
    total->sampled = MAX(total->sampled, row->sampled);
    total->items = value_sum(total->items, row->items);
  }
  cost_add(store_arena(result), &cost, &row->cost);
  total->cost = cost;
  sum->histogram.lost |= row->cost.count > 0 && histogram->count == 0;
  if (row->cost.count > 0 && !sum->histogram.lost)
    store_buckets((struct result *)result, &sum->histogram, histogram);
}

void calls_finish(struct calls_sum *sum) {
  struct pi_value_cells cells;
  struct calls_row *row = (struct calls_row *)&cells.cost;
  *row = sum->row;
  pi_fill_percentiles(PI_FILE_VALUES, &cells,
                      &(struct pi_histogram){sum->histogram.buckets,
                                             sum->histogram.lost ? 0 : sum->histogram.count,
                                             row->min_ns, row->max_ns});
  sum->row = *row;
}

/* NaN if the value is no number. */
static double amount_of(const struct value *value) {
  char *end;
  double amount = g_ascii_strtod(value->value, &end);
  return strcmp(value->value, "true") == 0 ? 1 : *end ? NAN : amount;
}

/* Whether each call had as many items as its value says, so that none of them was empty. */
static bool is_amount(const struct value *value) {
  return (double)value->items == amount_of(value) * (double)value->cost.count;
}

/* Past the limit on values, `other` has no empty calls if they had a row by then. */
struct calls_sum *busy_calls(const struct result *result) {
  enum {
    HAS_ZERO = 1,
    HAS_OTHER = 2,
    IS_MIXED = 4
  };
  struct calls_sum *sums = g_new0(struct calls_sum, result->functions->len);
  g_autofree unsigned *seen = g_new0(unsigned, result->functions->len);
  for (unsigned i = 0; i < result->values->len; i++) {
    const struct value *value = result->values->pdata[i];
    unsigned *found = &seen[value->function->index];
    if (value->items == 0)
      *found |= amount_of(value) == 0 ? HAS_ZERO : 0;
    else if (value->items == MISSING || !is_amount(value))
      *found |= value->items > 0 && strcmp(value->value, "other") == 0 ? HAS_OTHER : IS_MIXED;
    if (value->items > 0 && !(*found & IS_MIXED))
      calls_add(result, &sums[value->function->index], CALLS_ROW(value), &value->histogram);
  }
  for (unsigned i = 0; i < result->functions->len; i++) {
    const struct function *function = result->functions->pdata[i];
    if (seen[i] & IS_MIXED || seen[i] == HAS_OTHER || sums[i].row.items != function->items)
      sums[i].row.items = MISSING;
    calls_finish(&sums[i]);
  }
  return sums;
}

char *value_text(const char *value) {
  size_t length = strcspn(value, "+ ");
  g_autofree char *symbol = g_strndup(value, length);
  g_autofree char *signature = symbol_signature(symbol);
  return *signature ? g_strconcat(signature, value + length, NULL) : g_strdup(value);
}
