#include "common/results/balance.h"

const char *const pi_balance_cells[PI_BALANCE_CELLS] = {"count",  "min_ns",         "sum_ns",
                                                        "max_ns", "slowest_thread", "slowest_rank"};

union pi_balance pi_balance_of_one(int64_t time_ns, int64_t thread, int64_t rank) {
  return (union pi_balance){{1, time_ns, time_ns, time_ns, thread, rank}};
}

/* Ties go to the lower number, so that the order of joining does not matter. */
static int is_slower(const union pi_balance *one, const union pi_balance *other) {
  if (one->max_ns != other->max_ns)
    return one->max_ns > other->max_ns;
  return one->slowest_rank != other->slowest_rank ? one->slowest_rank < other->slowest_rank
                                                  : one->slowest_thread < other->slowest_thread;
}

void pi_balance_join(union pi_balance *total, const union pi_balance *part) {
  if (!total->count || !part->count) {
    *total = part->count ? *part : *total;
    return;
  }
  union pi_balance both = is_slower(part, total) ? *part : *total;
  both.min_ns = part->min_ns < total->min_ns ? part->min_ns : total->min_ns;
  if (total->sum_ns == MISSING || part->sum_ns == MISSING ||
      __builtin_add_overflow(total->sum_ns, part->sum_ns, &both.sum_ns))
    both = pi_balance_of_one(MISSING, MISSING, MISSING);
  if (__builtin_add_overflow(total->count, part->count, &both.count))
    both.count = INT64_MAX;
  *total = both;
}
