/* The calling thread's PAPI event sets: one for each component in a plan. */
#ifndef PAPIINSTR_COMMON_EVENTS_PAPI_SETS_H
#define PAPIINSTR_COMMON_EVENTS_PAPI_SETS_H

#include "common/events/fds.h"
#include "common/events/plan.h"

struct pi_papi_sets {
  const struct pi_papi *papi;
  unsigned set_count, fd_count;
  uint32_t terms;  /* a bit for each term in a running set */
  uint32_t silent; /* software-defined events that the program has not registered so far */
  int error;       /* PAPI's code for the first term that did not start */
  struct pi_papi_set {
    int handle;
    uint32_t terms;
    bool is_shared;
  } sets[PI_MAX_TERMS];
  struct pi_perf_fd fds[2 * PI_MAX_TERMS]; /* those that PAPI opened */
};

/* Starts as many of `terms` as it can. Unless it is a trial, they are the same in every call. */
void pi_papi_sets_open(struct pi_papi_sets *sets, const struct pi_event_plan *plan, uint32_t terms,
                       bool is_trial);
/* Stores totals, and returns a bit for each. */
uint32_t pi_papi_sets_read(struct pi_papi_sets *sets, uint64_t *totals);
void pi_papi_sets_close(struct pi_papi_sets *sets);
/* In a forked child, where PAPI_stop would stop the parent's counters. */
void pi_papi_sets_abandon(struct pi_papi_sets *sets);

#endif
