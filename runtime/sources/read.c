/* Reads that need a call. A term that fails once has stopped counting for good. */
#include "runtime/sources/counters.h"

#include <errno.h>
#include <sys/resource.h>

/* PAPI evaluates formulas in floating point, which raises the program's exception flags. */
#ifdef __x86_64__
#define GET_FLOAT_STATUS __builtin_ia32_stmxcsr
#define SET_FLOAT_STATUS __builtin_ia32_ldmxcsr
#else
#define GET_FLOAT_STATUS __builtin_aarch64_get_fpsr
#define SET_FLOAT_STATUS __builtin_aarch64_set_fpsr
#endif

static void read_sets(struct pi_counters *counters) {
  unsigned status = GET_FLOAT_STATUS();
  counters->live_in_sets &= pi_papi_sets_read(&counters->sets, counters->latest);
  SET_FLOAT_STATUS(status);
  counters->counting = (counters->counting & ~counters->sets.terms) |
                       (counters->live_in_sets & ~counters->sets.silent);
}

static void read_rusage(struct pi_counters *counters) {
  struct rusage usage;
  if (getrusage(RUSAGE_THREAD, &usage) == 0)
    counters->latest[__builtin_ctz(counters->by_rusage)] =
        (uint64_t)(usage.ru_nvcsw + usage.ru_nivcsw);
  else
    counters->counting &= ~counters->by_rusage;
}

void pi_counters_read_unmapped(struct pi_counters *counters, uint64_t *totals) {
  int saved_errno = errno;
  uint32_t live = counters->unmapped & counters->counting;
  uint32_t grouped = live & counters->group.terms;
  if (grouped && !pi_group_read(&counters->group, grouped, counters->latest))
    counters->counting &= ~grouped;
  if (live & counters->by_rusage)
    read_rusage(counters);
  if (counters->live_in_sets)
    read_sets(counters);
  for (uint32_t terms = counters->unmapped; terms; terms &= terms - 1)
    totals[__builtin_ctz(terms)] = counters->latest[__builtin_ctz(terms)];
  errno = saved_errno;
}

uint64_t pi_counters_read_idle_pmc(struct pi_counters *counters,
                                   const struct pi_mapped_term *mapped) {
  int saved_errno = errno;
  uint32_t term = 1U << mapped->term;
  if (!(counters->counting & term) || !pi_group_read(&counters->group, term, counters->latest)) {
    counters->counting &= ~term;
    /* While the event is off the PMU, the offset is its whole count. */
    counters->latest[mapped->term] = (uint64_t)mapped->page->offset;
  }
  errno = saved_errno;
  return counters->latest[mapped->term];
}

/* Counter registers, getrusage and event sets answer for the calling thread only. */
static uint32_t peek_from_outside(struct pi_counters *counters, uint64_t *totals) {
  uint32_t done = 0;
  for (unsigned i = counters->pmc_count; i < counters->mapped_count; i++) {
    totals[counters->mapped[i].term] = pi_ring_total(&counters->mapped[i]);
    done |= 1U << counters->mapped[i].term;
  }
  int saved_errno = errno;
  if (pi_group_read(&counters->group, counters->group.terms, totals))
    done |= counters->group.terms;
  errno = saved_errno;
  return done & counters->counting;
}

uint32_t pi_counters_peek(struct pi_counters *counters, uint64_t *totals) {
  if (!pthread_equal(counters->owner, pthread_self()))
    return peek_from_outside(counters, totals);
  pi_counters_read(counters, PI_READER_ANY, totals);
  return counters->counting;
}
