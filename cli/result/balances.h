/* Arithmetic on a row's time over threads and over ranks. */
#ifndef PAPIINSTR_CLI_RESULT_BALANCES_H
#define PAPIINSTR_CLI_RESULT_BALANCES_H

#include "cli/result/result.h"

/* What is needed of a directory to give its rows a balance over ranks. */
struct origin {
  int64_t rank; /* MISSING outside MPI, and for a sum */
  bool has_one_thread;
};

struct origin origin_of(const struct result *facts);
/* A rank's time is that of its busiest thread. `time` is the measure's index. */
void balances_of_rank(struct pi_balances *over_ranks, const struct origin *origin,
                      const struct pi_balances *over_threads, const struct cost *cost, int time);

/* PI_MERGE_SUM adds the members of `part`; PI_MERGE_MOST keeps the less balanced of the two. */
void balances_merge(enum pi_merge rule, struct pi_balances *total, const struct pi_balances *part);
/* Adds further time of the same members. It is exact if one member is the slowest in both, and one
 * the fastest; otherwise it overstates the imbalance. */
void balance_stack(union pi_balance *total, const union pi_balance *part);

#endif
