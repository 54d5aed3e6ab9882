/* What uneven work costs, and how much of a run goes to MPI and to waiting in OpenMP. */
#ifndef PAPIINSTR_CLI_VIEW_IMBALANCE_H
#define PAPIINSTR_CLI_VIEW_IMBALANCE_H

#include "cli/result/result.h"

enum over {
  OVER_RANKS,
  OVER_THREADS,
  OVER_COUNT,
};

enum statistic {
  STATISTIC_COST, /* the most less the mean: what the others wait, on average, for the slowest */
  STATISTIC_MIN,
  STATISTIC_MEAN,
  STATISTIC_MAX,
  STATISTIC_COUNT,
};

extern const char *const over_names[OVER_COUNT];

/* Whether the result has several threads in a process, or several ranks of one job. */
bool imbalance_is_known(const struct result *result, enum over over);
/* The balance of `callpath`, or of `function` if that is null. */
const union pi_balance *balance_of(const struct function *function, const struct callpath *callpath,
                                   enum over over, enum scope scope);
/* In nanoseconds; NaN if unknown. A rank that did not run the row counts as 0. */
double imbalance_statistic(const struct result *result, const union pi_balance *balance,
                           enum over over, enum statistic statistic);
/* Such as "rank 3" or "thread 2 of rank 3". Free with g_free. */
char *imbalance_slowest(const struct result *result, const union pi_balance *balance,
                        enum over over);
/* Whether the row is time in MPI or an OpenMP wait. There, the fastest spend the most. */
bool waits_for_others(const struct result *result, const struct function *function);
/* By the function's index: whether it is or runs in an OpenMP region or task. Free with g_free. */
bool *functions_in_regions(const struct result *result);
/* In nanoseconds: the sum over the waits' rows of the most that a thread spent in each. */
double most_openmp_waiting(const struct result *result);
/* A sentence on the shares of those; null if there are none. Free with g_free. */
char *parallel_shares(const struct result *result);

#endif
