#include "runtime/sources/pmc.h"

/* Adds the page's count. Returns 1 if it is on a counter, 0 if not, and -1 if it cannot be read. */
static int add_count(const volatile struct perf_event_mmap_page *page, uint64_t *total) {
  for (;;) {
    uint32_t sequence = page->lock;
    uint32_t index = page->index;
    uint64_t count = (uint64_t)page->offset;
    if (index && !pi_pmc_is_on_every_core(index))
      return -1;
    if (index)
      count += pi_read_signed_pmc(index, 64U - page->pmc_width);
    if (page->lock == sequence) {
      *total += count;
      return index != 0;
    }
  }
}

/* If the thread moves between two pages, the sum lies between the true ones before and after. */
static bool read_term(const volatile struct perf_event_mmap_page *const *pages, uint64_t *total) {
  uint64_t sum = 0;
  int running = 0;
  for (unsigned kind = 0; kind < PI_MAX_CORE_KINDS; kind++) {
    int state = pages[kind] ? add_count(pages[kind], &sum) : 0;
    if (state < 0)
      return false;
    running += state;
  }
  if (running)
    *total = sum;
  return running;
}

uint32_t pi_read_hybrid(const struct pi_pmc_pages *pages, uint32_t terms, uint64_t *totals) {
  for (uint32_t left = terms; left; left &= left - 1) {
    unsigned term = (unsigned)__builtin_ctz(left);
    if (!read_term(pages->of[term], &totals[term]))
      terms &= ~(1U << term);
  }
  return terms;
}
