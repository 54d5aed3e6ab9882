/* Reading a hardware counter without entering the kernel. */
#ifndef PAPIINSTR_RUNTIME_SOURCES_PMC_H
#define PAPIINSTR_RUNTIME_SOURCES_PMC_H

#include "common/events/plan.h"
#include "runtime/base/machine.h"

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdint.h>

/* pi_read_pmc takes the mmap page's `index`, which is the counter's number plus one. */
#if defined(__x86_64__)

#define PI_PMC_INSTRUCTION "rdpmc"
#define PI_USUAL_PMC_SHIFT (64 - 48)

PI_INLINE uint64_t pi_read_pmc(uint32_t index) {
  uint64_t low, high;
  __asm__ volatile("rdpmc" : "=a"(low), "=d"(high) : "c"(index - 1) : "memory");
  return high << 32 | low;
}

/* Such a register holds fractions, of which only the kernel can make counts. */
static inline bool pi_pmc_is_topdown(uint32_t index) {
  return index && (index - 1) >> 29 & 1;
}

/* A thread may move to another kind of core between finding its counter and reading it, and reading
 * one that is not there faults. Each kind has six general counters and three fixed ones. */
#define PI_PMC_WORKS_ON_HYBRID true

static inline bool pi_pmc_is_on_every_core(uint32_t index) {
  return index - 1 < 6 || index - 1 - (1U << 30) < 3;
}

#elif defined(__aarch64__)

#define PI_PMC_INSTRUCTION "mrs"
#define PI_USUAL_PMC_SHIFT (64 - 32)

#ifdef __ARM_FEATURE_BTI_DEFAULT
#define PI_PMC_ENTRY(name) "hint 36\n mrs %0, " name "\n b 2f\n nop\n"
#define PI_PMC_ENTRY_SHIFT "4"
#else
#define PI_PMC_ENTRY(name) "mrs %0, " name "\n b 2f\n"
#define PI_PMC_ENTRY_SHIFT "3"
#endif

/* The counter is part of the opcode, so this jumps into a table. Every counter takes the same five
 * instructions, which lets their cost be subtracted exactly. */
PI_INLINE uint64_t pi_read_pmc(uint32_t index) {
  uint64_t value;
  // clang-format off
  __asm__ volatile("adr %0, 1f - (1 << " PI_PMC_ENTRY_SHIFT ")\n"
                   "add %0, %0, %w1, uxtw " PI_PMC_ENTRY_SHIFT "\n"
                   "br %0\n"
                   "1:\n"
                   ".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,"
                   "27,28,29,30\n"
                   PI_PMC_ENTRY("pmevcntr\\n\\()_el0")
                   ".endr\n"
                   PI_PMC_ENTRY("pmccntr_el0")
                   PI_PMC_ENTRY("s3_3_c9_c4_0") /* PMICNTR_EL0, the instruction counter */
                   "2:\n"
                   : "=&r"(value) : "r"(index) : "memory");
  // clang-format on
  return value;
}

static inline bool pi_pmc_is_topdown(uint32_t index) {
  (void)index;
  return false;
}

/* Linux allows it only to threads that stay on one kind of core. */
#define PI_PMC_WORKS_ON_HYBRID false

static inline bool pi_pmc_is_on_every_core(uint32_t index) {
  (void)index;
  return false;
}

#else
#error "papiinstr reads counters on x86-64 and arm64 only"
#endif

/* `shift` is 64 less the counter's width. */
PI_INLINE uint64_t pi_read_signed_pmc(uint32_t index, unsigned shift) {
  return (uint64_t)((int64_t)(pi_read_pmc(index) << shift) >> shift);
}

/* The protocol of <linux/perf_event.h>. The kernel updates the page on this thread's CPU, so no
 * fence is needed. False if the event is off the PMU, or if the kernel moved it meanwhile. */
PI_INLINE bool pi_try_mapped_pmc(const volatile struct perf_event_mmap_page *page, unsigned shift,
                                 uint64_t *total) {
  uint32_t sequence = page->lock;
  uint32_t index = page->index;
  if (__builtin_expect(!index, 0))
    return false;
  uint64_t offset = (uint64_t)page->offset;
  *total = pi_opaque(offset + pi_read_signed_pmc(index, shift));
  return __builtin_expect(page->lock == sequence, 1);
}

/* False only if the event is off the PMU. */
PI_INLINE bool pi_read_mapped_pmc(const volatile struct perf_event_mmap_page *page, unsigned shift,
                                  uint64_t *total) {
  while (__builtin_expect(!pi_try_mapped_pmc(page, shift, total), 0))
    if (!page->index)
      return false;
  return true;
}

/* On a CPU with several kinds of core, a term has a page for each kind. That of the thread's
 * present core leads to a counter, and the others hold what was counted there. */
struct pi_pmc_pages {
  const volatile struct perf_event_mmap_page *of[PI_MAX_TERMS][PI_MAX_CORE_KINDS]; /* or null */
};

/* Stores the totals of `terms`, and returns a bit for each. The kernel has to be asked for the
 * rest: they were on no counter, or on one that is not safe to read. */
uint32_t pi_read_hybrid(const struct pi_pmc_pages *pages, uint32_t terms, uint64_t *totals);

#endif
