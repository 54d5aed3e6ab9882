/* Hardware terms on a CPU with several kinds of core, read without a system call. A term has a page
 * for each kind. That of the thread's present core leads to a counter, and the others hold what was
 * counted there. */
#ifndef PAPIINSTR_RUNTIME_SOURCES_HYBRID_H
#define PAPIINSTR_RUNTIME_SOURCES_HYBRID_H

#include "common/events/plan.h"

#include <linux/perf_event.h>

struct pi_pmc_pages {
  const volatile struct perf_event_mmap_page *of[PI_MAX_TERMS][PI_MAX_CORE_KINDS]; /* or null */
};

/* Stores the totals of `terms`, and returns a bit for each. The kernel has to be asked for the
 * rest: they were on no counter, or on one that is not safe to read. */
uint32_t pi_read_hybrid(const struct pi_pmc_pages *pages, uint32_t terms, uint64_t *totals);

#endif
