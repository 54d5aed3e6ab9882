#include "common/events/trial.h"

#include "common/events/access.h"
#include "common/events/group.h"
#include "common/events/papi_sets.h"

#include <errno.h>

static void do_some_work(void) {
  for (volatile unsigned turn = 0; turn < 256; turn++)
    continue;
}

static bool any_moved(const uint64_t *totals, uint32_t terms) {
  for (; terms; terms &= terms - 1)
    if (totals[__builtin_ctz(terms)])
      return true;
  return false;
}

/* A term that only some kinds of core have cannot be expected to run just now. */
static uint32_t running_anywhere(const struct pi_event_plan *plan, uint32_t terms) {
  for (unsigned term = 0; term < plan->term_count; term++)
    if (plan->terms[term].kind == PI_TERM_HARDWARE &&
        plan->terms[term].core_kinds != pi_all_core_kinds())
      terms &= ~(1U << term);
  return terms;
}

static int try_groups(const struct pi_event_plan *plan, uint32_t terms, uint32_t moving) {
  int error = terms & pi_terms_of_kind(plan, PI_TERM_HARDWARE) ? pi_pmu_error() : 0;
  if (error)
    return error;
  struct pi_groups groups;
  uint64_t totals[PI_MAX_TERMS] = {0};
  pi_groups_open(&groups, plan, terms, PI_SCOPE_THIS_THREAD, 0);
  error = groups.error;
  if (!error) {
    pi_groups_enable(&groups);
    do_some_work();
    terms = running_anywhere(plan, terms);
    if (pi_groups_read(&groups, terms, totals) != terms)
      error = EBUSY;
    else if (moving & terms && !any_moved(totals, moving))
      error = ENODATA;
  }
  pi_groups_close(&groups);
  return error;
}

static int try_sets(const struct pi_event_plan *plan, uint32_t terms, uint32_t moving) {
  struct pi_papi_sets sets;
  uint64_t totals[PI_MAX_TERMS] = {0};
  pi_papi_sets_open(&sets, plan, terms, true);
  int error = sets.error;
  do_some_work();
  if (!error && pi_papi_sets_read(&sets, totals) != terms)
    error = EBUSY;
  else if (!error && moving && !any_moved(totals, moving))
    error = ENODATA;
  pi_papi_sets_close(&sets);
  return error;
}

static int try_ring(const struct pi_term *term) {
  unsigned shift;
  int number = pi_open_ring_event(term, &shift);
  if (number < 0)
    return errno;
  pi_close_fd(number);
  return 0;
}

int pi_try_terms(const struct pi_event_plan *plan, uint32_t terms, uint32_t moving) {
  const struct pi_term *first = &plan->terms[__builtin_ctz(terms)];
  if (first->kind == PI_TERM_PAPI)
    return try_sets(plan, terms, moving);
  uint32_t switches = pi_terms_of_kind(plan, PI_TERM_SWITCHES);
  if (terms == switches)
    return try_ring(first);
  return try_groups(plan, terms & ~switches & ~pi_terms_of_kind(plan, PI_TERM_USAGE), moving);
}
