#include "cli/result/balances.h"

struct origin origin_of(const struct result *facts) {
  const char *rank = result_fact(facts, "rank");
  bool is_rank = facts->processes == 1 && g_ascii_isdigit(*rank);
  return (struct origin){is_rank ? g_ascii_strtoll(rank, NULL, 10) : MISSING,
                         g_ascii_strtoll(result_fact(facts, "threads"), NULL, 10) <= 1};
}

void balances_of_rank(struct pi_balances *over_ranks, const struct origin *origin,
                      const struct pi_balances *over_threads, const struct cost *cost, int time) {
  for (enum scope scope = 0; scope < SCOPE_COUNT && origin->rank != MISSING; scope++) {
    const union pi_balance *threads = &over_threads->of[scope];
    int64_t all = cost_value(cost, time, scope);
    if (all == MISSING)
      over_ranks->of[scope] = (union pi_balance){0};
    else if (threads->count)
      over_ranks->of[scope] =
          pi_balance_of_one(threads->max_ns, threads->slowest_thread, origin->rank);
    else
      over_ranks->of[scope] = pi_balance_of_one(origin->has_one_thread || all == 0 ? all : MISSING,
                                                MISSING, origin->rank);
  }
}

/* What is known comes before what is not. */
static double excess(const union pi_balance *balance) {
  if (!balance->count || balance->sum_ns == MISSING)
    return balance->count ? -1 : -2;
  return (double)balance->max_ns - (double)balance->sum_ns / (double)balance->count;
}

void balances_merge(enum pi_merge rule, struct pi_balances *total, const struct pi_balances *part) {
  for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
    if (rule == PI_MERGE_SUM)
      pi_balance_join(&total->of[scope], &part->of[scope]);
    else if (excess(&part->of[scope]) > excess(&total->of[scope]))
      total->of[scope] = part->of[scope];
  }
}

/* Members that only the larger of the two has get nothing from the other, so the least is its. */
void balance_stack(union pi_balance *total, const union pi_balance *part) {
  if (!total->count || !part->count) {
    *total = part->count ? *part : *total;
    return;
  }
  union pi_balance both = part->max_ns > total->max_ns ? *part : *total;
  if (MAX(excess(part), excess(total)) > 0)
    both = excess(part) > excess(total) ? *part : *total;
  both.count = MAX(total->count, part->count);
  both.min_ns = value_sum(total->count == both.count ? total->min_ns : 0,
                          part->count == both.count ? part->min_ns : 0);
  both.sum_ns = value_sum(total->sum_ns, part->sum_ns);
  both.max_ns = value_sum(total->max_ns, part->max_ns);
  *total = both;
}
