/* Work whose cost is known exactly. */
#ifndef PAPIINSTR_TESTSUITE_LIB_WORKLOAD_H
#define PAPIINSTR_TESTSUITE_LIB_WORKLOAD_H

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define WORKLOAD static inline __attribute__((always_inline, no_instrument_function))

struct pages {
  volatile char *start;
  size_t size, step;
};

WORKLOAD struct pages fresh_pages(size_t count) {
  size_t step = (size_t)sysconf(_SC_PAGESIZE);
  void *start =
      mmap(NULL, count * step + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED)
    abort();
  madvise(start, count * step + 1, MADV_NOHUGEPAGE);
  return (struct pages){(char *)start, count * step, step};
}

/* One page fault for each page. */
WORKLOAD void touch(const struct pages *pages) {
  for (size_t at = 0; at < pages->size; at += pages->step)
    pages->start[at] = 1;
}

/* Touches `count` pages, and moves past them. */
WORKLOAD void touch_next(struct pages *pages, size_t count) {
  pages->size = count * pages->step;
  touch(pages);
  pages->start += pages->size;
}

/* Two instructions for each turn; there must be at least one. */
WORKLOAD void spin(unsigned long turns) {
#ifdef __aarch64__
  __asm__ volatile("1: subs %0, %0, 1; b.ne 1b" : "+r"(turns)::"cc");
#else
  __asm__ volatile("1: sub $1, %0; jne 1b" : "+r"(turns)::"cc");
#endif
}

#endif
