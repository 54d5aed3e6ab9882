/* A thread's counters: the direct reader and PAPI event sets behind one interface. */
#ifndef PAPIINSTR_RUNTIME_SOURCES_COUNTERS_H
#define PAPIINSTR_RUNTIME_SOURCES_COUNTERS_H

#include "common/events/group.h"
#include "common/events/papi_sets.h"
#include "runtime/sources/events.h"
#include "runtime/sources/pmc.h"

#include <pthread.h>

/* The probes are compiled once for each reader, so the common ones have no loop and no call. */
enum pi_reader {
  PI_READER_NONE, /* no terms */
  PI_READER_RING, /* one term, read from a ring's head */
  PI_READER_PMC,  /* one term, read by rdpmc or mrs from a counter of the usual width */
  PI_READER_ANY,
};

/* A term that is read through its perf_event page. */
struct pi_mapped_term {
  const volatile struct perf_event_mmap_page *page;
  uint32_t shift; /* a ring's head to a count, or a counter to its sign bit */
  uint32_t term;
};

struct pi_counters {
  enum pi_reader reader;
  /* Bit i: no read of term i has failed since pi_counters_open. A software-defined event gets its
   * bit when the program is seen to have registered it. */
  uint32_t counting;

  uint32_t pmc_count, mapped_count;
  uint32_t unmapped;                          /* a bit for each term that needs a call */
  struct pi_mapped_term mapped[PI_MAX_TERMS]; /* hardware counters, then rings */

  uint32_t by_rusage, by_hybrid_pages, live_in_sets;
  pthread_t owner;
  uint64_t latest[PI_MAX_TERMS]; /* of unmapped terms: what they read once they fail */
  struct pi_pmc_pages pages;
  struct pi_groups groups;
  struct pi_papi_sets sets;
};

/* Opens pi_plan for the calling thread. A term that cannot be opened reads as a constant. */
void pi_counters_open(struct pi_counters *counters);
void pi_counters_close(struct pi_counters *counters);
/* In a forked child, for each open set of the parent's: frees it and leaves the parent counting. */
void pi_counters_abandon(struct pi_counters *counters);

/* A bit for each term that has counted all the time, between the probes too. Any thread may ask. */
uint32_t pi_counters_unbroken(const struct pi_counters *counters);

/* The slow paths of pi_counters_read. */
void pi_counters_read_unmapped(struct pi_counters *counters, uint64_t *totals);
__attribute__((cold)) uint64_t pi_counters_read_idle_pmc(struct pi_counters *counters,
                                                         const struct pi_mapped_term *mapped);

PI_INLINE uint64_t pi_ring_total(const struct pi_mapped_term *mapped) {
  return mapped->page->data_head >> mapped->shift;
}

PI_INLINE uint64_t pi_pmc_total(struct pi_counters *counters, const struct pi_mapped_term *mapped) {
  uint64_t total;
  if (__builtin_expect(pi_read_mapped_pmc(mapped->page, mapped->shift, &total), 1))
    return total;
  return pi_counters_read_idle_pmc(counters, mapped);
}

/* Stores each term's running total. Only the owner may call it, and with `reader` a constant:
 * either counters->reader or PI_READER_ANY. It keeps errno and the floating-point state. */
PI_INLINE void pi_counters_read(struct pi_counters *counters, enum pi_reader reader,
                                uint64_t *totals) {
  const struct pi_mapped_term *mapped = counters->mapped;
  if (reader == PI_READER_RING) {
    totals[0] = pi_ring_total(mapped);
  } else if (reader != PI_READER_NONE) {
    const struct pi_mapped_term *rings = mapped + counters->pmc_count;
    const struct pi_mapped_term *end = mapped + counters->mapped_count;
    for (; mapped != rings; mapped++)
      totals[mapped->term] = pi_pmc_total(counters, mapped);
    for (; mapped != end; mapped++)
      totals[mapped->term] = pi_ring_total(mapped);
    if (__builtin_expect(counters->unmapped != 0, 0))
      pi_counters_read_unmapped(counters, totals);
  }
}

/* The same totals from any thread or a signal handler, while the owner is not reading. Returns a
 * bit for each term that it could read. */
uint32_t pi_counters_peek(struct pi_counters *counters, uint64_t *totals);

#endif
