#include "cli/result/rebalance.h"

#include "cli/result/balances.h"

#include <stdlib.h>

struct scale {
  struct origin origin;
  int time; /* the measure's index */
};

static union pi_balance unknown_balance(int64_t count) {
  union pi_balance balance = pi_balance_of_one(MISSING, MISSING, MISSING);
  balance.count = count;
  return balance;
}

static int by_thread(gconstpointer first, gconstpointer second) {
  return g_strcmp0((*(struct site *const *)first)->thread, (*(struct site *const *)second)->thread);
}

/* `sites` are those of one function that had time, by thread. */
static union pi_balance balance_of_sites(const struct scale *scale, const GPtrArray *sites,
                                         enum scope scope) {
  union pi_balance all = {0};
  for (unsigned i = 0; i < sites->len;) {
    const char *thread = ((struct site *)sites->pdata[i])->thread;
    int64_t time_ns = g_ascii_isdigit(*thread) ? 0 : MISSING;
    for (; i < sites->len && ((struct site *)sites->pdata[i])->thread == thread; i++)
      time_ns = value_sum(time_ns,
                          cost_value(&((struct site *)sites->pdata[i])->cost, scale->time, scope));
    union pi_balance one =
        pi_balance_of_one(time_ns, g_ascii_strtoll(thread, NULL, 10), scale->origin.rank);
    pi_balance_join(&all, &one);
  }
  return all;
}

static void rebalance_function(const struct scale *scale, struct function *function) {
  g_autoptr(GPtrArray) sites = g_ptr_array_new();
  for (struct site *site = function->sites; site; site = site->next)
    if (cost_value(&site->cost, scale->time, INCLUSIVE) > 0)
      g_ptr_array_add(sites, site);
  g_ptr_array_sort(sites, by_thread);
  for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
    union pi_balance *balance = &function->over_threads.of[scope];
    if (balance->count)
      *balance =
          function->sites ? balance_of_sites(scale, sites, scope) : unknown_balance(balance->count);
  }
  balances_of_rank(&function->over_ranks, &scale->origin, &function->over_threads, &function->cost,
                   scale->time);
}

static void rebalance_callpath(const struct scale *scale, struct callpath *row) {
  for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
    union pi_balance *balance = &row->over_threads.of[scope];
    int64_t time_ns = cost_value(&row->cost, scale->time, scope);
    int64_t whole_ns = cost_value(&row->function->cost, scale->time, scope);
    if (balance->count == 1 && balance->sum_ns != MISSING)
      *balance = pi_balance_of_one(time_ns, balance->slowest_thread, balance->slowest_rank);
    else if (balance->count && llabs(time_ns - whole_ns) <= balance->count + whole_ns / 10000)
      *balance = row->function->over_threads.of[scope];
    else if (balance->count)
      *balance = unknown_balance(balance->count);
  }
  balances_of_rank(&row->over_ranks, &scale->origin, &row->over_threads, &row->cost, scale->time);
}

void rebalance(struct result *result) {
  struct scale scale = {origin_of(result), result_measure(result, pi_time_measures[PI_TIME_NS])};
  for (unsigned i = 0; i < result->functions->len; i++)
    rebalance_function(&scale, result->functions->pdata[i]);
  for (unsigned i = 0; i < result->callpaths->len; i++)
    rebalance_callpath(&scale, result->callpaths->pdata[i]);
}
