/* How evenly a row's wall-clock time lies over threads, or over ranks. */
#ifndef PAPIINSTR_COMMON_RESULTS_BALANCE_H
#define PAPIINSTR_COMMON_RESULTS_BALANCE_H

#include "common/results/cost.h"

enum {
  PI_BALANCE_CELLS = 6
};

/* With a count of 0 it has no members, and its cells are empty. Any other cell may be MISSING. */
union pi_balance {
  struct {
    int64_t count, min_ns, sum_ns, max_ns, slowest_thread, slowest_rank;
  };
  int64_t cells[PI_BALANCE_CELLS];
};

struct pi_balances {
  union pi_balance of[SCOPE_COUNT];
};

/* The ends of the columns' names. */
extern const char *const pi_balance_cells[PI_BALANCE_CELLS];

union pi_balance pi_balance_of_one(int64_t time_ns, int64_t thread, int64_t rank);
/* Adds the members of `part`. One whose time is MISSING makes all but the count MISSING. */
void pi_balance_join(union pi_balance *total, const union pi_balance *part);

#endif
