/* Each term gets the cheapest way that works: a mapped page, else its group's read(2), else
 * getrusage. A term that fails once has stopped counting for good. */
#include "runtime/sources/counters.h"

#include "common/events/access.h"
#include "common/events/library.h"
#include "common/events/usage.h"
#include "runtime/base/message.h"
#include "runtime/base/seccomp.h"
#include "runtime/sources/clock.h"
#include "runtime/sources/simulated.h"

#include <errno.h>
#include <sys/mman.h>

enum {
  TIMED_READS = 8,
  TRAP_NS = 250, /* rdpmc takes 10 to 50 ns, and an exit to the hypervisor about 1,000 */
};

/* A ring is its header page and one page of data. Being read-only, it overwrites itself and never
 * has to be drained. */
static size_t mapping_size(bool is_ring) {
  return (size_t)sysconf(_SC_PAGESIZE) * (is_ring ? 2 : 1);
}

static const volatile struct perf_event_mmap_page *map_event(int number, bool is_ring) {
  void *page = mmap(NULL, mapping_size(is_ring), PROT_READ, MAP_SHARED, number, 0);
  return page == MAP_FAILED ? NULL : page;
}

static void unmap_event(const volatile struct perf_event_mmap_page *page, bool is_ring) {
  munmap((void *)page, mapping_size(is_ring));
}

static void add_mapped(struct pi_counters *counters, struct pi_mapped_term mapped) {
  counters->mapped[counters->mapped_count++] = mapped;
  counters->unmapped &= ~(1U << mapped.term);
  counters->counting |= 1U << mapped.term;
}

/* The mapping keeps the event alive, so a ring needs no fd. */
static void open_rings(struct pi_counters *counters, uint32_t terms) {
  for (; terms; terms &= terms - 1) {
    struct pi_mapped_term ring = {.term = (uint32_t)__builtin_ctz(terms)};
    int number = pi_open_ring_event(&pi_plan.terms[ring.term], &ring.shift);
    if (number < 0)
      continue;
    ring.page = map_event(number, true);
    pi_close_fd(number);
    if (ring.page)
      add_mapped(counters, ring);
  }
}

/* A model's total is read as a ring's head is, so it passes for the head of a page. */
static void open_simulated(struct pi_counters *counters, uint32_t terms) {
  for (; terms; terms &= terms - 1) {
    uint32_t term = (uint32_t)__builtin_ctz(terms);
    uintptr_t total = (uintptr_t)pi_simulated_total(&pi_plan.terms[term]);
    uintptr_t page = total - offsetof(struct perf_event_mmap_page, data_head);
    if (total)
      add_mapped(counters, (struct pi_mapped_term){(const void *)page, 0, term});
  }
}

static void add_pmc(struct pi_counters *counters, const volatile struct perf_event_mmap_page *page,
                    unsigned term) {
  /* The first ring moves to the end, to keep hardware counters in front. */
  struct pi_mapped_term pmc = {page, 64U - page->pmc_width, term};
  add_mapped(counters, pmc);
  counters->mapped[counters->mapped_count - 1] = counters->mapped[counters->pmc_count];
  counters->mapped[counters->pmc_count++] = pmc;
}

static void map_pmcs(struct pi_counters *counters) {
  for (unsigned kind = 0; kind < PI_MAX_CORE_KINDS; kind++) {
    const struct pi_group *group = &counters->groups.each[kind];
    for (unsigned i = 0; i < group->size; i++)
      counters->pages.of[group->term_of[i]][kind] = map_event(group->members[i].number, false);
  }
}

static void unmap_pmcs(struct pi_counters *counters) {
  for (unsigned term = 0; term < pi_plan.term_count; term++)
    for (unsigned kind = 0; kind < PI_MAX_CORE_KINDS; kind++)
      if (counters->pages.of[term][kind])
        unmap_event(counters->pages.of[term][kind], false);
  counters->pages = (struct pi_pmc_pages){0};
}

/* All or none: once one term needs read(2), that call brings the others along. */
static bool pmcs_are_readable(const struct pi_counters *counters, bool is_hybrid) {
  for (unsigned kind = 0; kind < PI_MAX_CORE_KINDS; kind++) {
    const struct pi_group *group = &counters->groups.each[kind];
    for (unsigned i = 0; i < group->size; i++) {
      const volatile struct perf_event_mmap_page *page =
          counters->pages.of[group->term_of[i]][kind];
      if (!page || !page->cap_user_rdpmc || !(page->index || is_hybrid) ||
          pi_pmc_is_topdown(page->index))
        return false;
    }
  }
  return true;
}

/* A mapping keeps its event alive, so a mapped group needs only its leader's fd. */
static void stow_fds(struct pi_groups *groups, bool pmcs_are_mapped) {
  for (unsigned index = 0; index < PI_MAX_GROUPS; index++)
    for (unsigned i = 0; i < groups->each[index].size; i++)
      if (i > 0 && pmcs_are_mapped && index != PI_SOFTWARE_GROUP)
        pi_perf_fd_close(&groups->each[index].members[i]);
      else if (!pi_perf_fd_stow(&groups->each[index].members[i]))
        groups->error = EMFILE;
}

/* Pages are mapped before the groups start: starting is what makes their offsets right. */
static void open_groups(struct pi_counters *counters, uint32_t terms) {
  struct pi_groups *groups = &counters->groups;
  pi_groups_open(groups, &pi_plan, terms, PI_SCOPE_THIS_THREAD, 0);
  uint32_t hardware = groups->terms & pi_terms_of_kind(&pi_plan, PI_TERM_HARDWARE);
  bool is_hybrid = hardware && pi_cpu()->kind_count > 1;
  if (hardware && pi_may_read_pmcs() && (!is_hybrid || PI_PMC_WORKS_ON_HYBRID))
    map_pmcs(counters);
  pi_groups_enable(groups);
  counters->counting |= groups->terms;
  bool is_readable = pmcs_are_readable(counters, is_hybrid);
  if (!is_readable)
    unmap_pmcs(counters);
  else if (is_hybrid)
    counters->by_hybrid_pages = hardware;
  for (; is_readable && !is_hybrid && hardware; hardware &= hardware - 1) {
    unsigned term = (unsigned)__builtin_ctz(hardware);
    add_pmc(counters, counters->pages.of[term][0], term);
  }
  stow_fds(groups, is_readable);
}

static enum pi_reader reader_for(const struct pi_counters *counters) {
  if (pi_plan.term_count == 0)
    return PI_READER_NONE;
  if (pi_plan.term_count > 1 || counters->unmapped || pi_plan.simulated)
    return PI_READER_ANY;
  if (!counters->pmc_count)
    return PI_READER_RING;
  return counters->mapped->shift == PI_USUAL_PMC_SHIFT ? PI_READER_PMC : PI_READER_ANY;
}

static const char *reader_of(const struct pi_counters *counters, uint32_t terms) {
  if (terms & pi_terms_of_kind(&pi_plan, PI_TERM_PAPI))
    return "PAPI_read";
  if (terms & pi_terms_of_kind(&pi_plan, PI_TERM_SIMULATED))
    return "model";
  if (terms & counters->by_rusage)
    return "getrusage";
  if (terms & counters->unmapped & ~counters->by_hybrid_pages)
    return "read(2)";
  return terms & pi_terms_of_kind(&pi_plan, PI_TERM_HARDWARE) ? PI_PMC_INSTRUCTION : "ring";
}

static void name_readers(const struct pi_counters *counters) {
  for (struct pi_event *event = pi_plan.events; event < pi_plan.events + pi_plan.event_count;
       event++)
    if (event->terms)
      event->reader = reader_of(counters, event->terms);
}

/* The quickest of a few, since any one may be interrupted. */
static uint64_t time_a_read(struct pi_counters *counters) {
  uint64_t least = UINT64_MAX, totals[PI_MAX_TERMS];
  for (unsigned i = 0; i < TIMED_READS; i++) {
    uint64_t start = pi_time();
    pi_counters_read(counters, PI_READER_ANY, totals);
    uint64_t taken = pi_time() - start;
    least = taken < least ? taken : least;
  }
  return pi_scale_to_ns(pi_clock_now(PI_QUICK_BASELINE_NS).ns_scale, least);
}

/* A call has two reads. Nothing is said where the user chose a slow reader. */
static void report_slow_reads(struct pi_counters *counters) {
  uint32_t hardware = pi_terms_of_kind(&pi_plan, PI_TERM_HARDWARE);
  if (!hardware || !pi_may_read_pmcs())
    return;
  unsigned long long read_ns = time_a_read(counters);
  uint32_t by_system_call = counters->unmapped & ~counters->by_hybrid_pages;
  const char *cure = by_system_call & hardware ? pi_user_access_cure() : NULL;
  if (by_system_call & hardware)
    pi_warn("hardware counters are read by system calls here, which adds about %llu ns to each "
            "timed call; %s avoids that",
            2 * read_ns, cure ? cure : "PAPIINSTR_EVENTS=none");
  else if (!by_system_call && read_ns > TRAP_NS * (unsigned long long)__builtin_popcount(hardware))
    pi_warn("each read of a hardware counter traps to the hypervisor here, which adds about %llu "
            "ns to each timed call; fewer events, or PAPIINSTR_EVENTS=none, cost less",
            2 * read_ns);
}

static void report_failed_thread(const struct pi_counters *counters) {
  static bool reported;
  if (!pi_first_time(&reported))
    return;
  char reason[PI_REASON_SIZE];
  int error = counters->groups.error ? counters->groups.error : EBUSY;
  pi_explain_perf_error(counters->sets.error == PAPI_ECOUNT ? EMFILE : error, NULL, reason);
  pi_warn("a thread cannot count every event: %s", reason);
}

void pi_counters_open(struct pi_counters *counters) {
  static bool first_opened;
  uint32_t all = pi_all_terms(&pi_plan);
  *counters = (struct pi_counters){.unmapped = all, .owner = pthread_self()};
  if (!all)
    return;
  uint32_t in_sets = pi_terms_of_kind(&pi_plan, PI_TERM_PAPI);
  pi_papi_sets_open(&counters->sets, &pi_plan, pi_confined() ? 0 : in_sets, false);
  if (pi_may_map_rings())
    open_rings(counters, pi_terms_of_kind(&pi_plan, PI_TERM_SWITCHES) |
                             pi_terms_of_kind(&pi_plan, PI_TERM_FAULTS));
  uint32_t simulated = pi_terms_of_kind(&pi_plan, PI_TERM_SIMULATED);
  open_simulated(counters, simulated);
  counters->by_rusage = counters->unmapped & pi_usage_terms(&pi_plan);
  open_groups(counters, counters->unmapped & ~counters->by_rusage & ~in_sets & ~simulated);
  counters->counting |= counters->by_rusage;
  counters->live_in_sets = counters->sets.terms;
  counters->reader = reader_for(counters);

  /* Takes the page faults of a first read now, and finds what does not work. */
  uint64_t totals[PI_MAX_TERMS];
  pi_counters_read(counters, PI_READER_ANY, totals);
  if (pi_first_time(&first_opened)) {
    name_readers(counters);
    report_slow_reads(counters);
  }
  if (counters->groups.error || counters->sets.terms != in_sets)
    report_failed_thread(counters);
}

/* Afterwards every term reads as a constant, by the reader that the set then has. */
static void forget_mappings(struct pi_counters *counters) {
  counters->pmc_count = counters->mapped_count = 0;
  counters->by_rusage = counters->by_hybrid_pages = counters->live_in_sets = 0;
  counters->pages = (struct pi_pmc_pages){0};
  counters->unmapped = pi_all_terms(&pi_plan);
  counters->reader = reader_for(counters);
}

void pi_counters_close(struct pi_counters *counters) {
  unmap_pmcs(counters);
  for (unsigned i = counters->pmc_count; i < counters->mapped_count; i++)
    if (pi_plan.terms[counters->mapped[i].term].kind != PI_TERM_SIMULATED)
      unmap_event(counters->mapped[i].page, true);
  forget_mappings(counters);
  pi_groups_close(&counters->groups);
  if (!pi_confined())
    pi_papi_sets_close(&counters->sets);
}

/* A child does not inherit perf_event mappings, and their addresses may be in use again. */
void pi_counters_abandon(struct pi_counters *counters) {
  forget_mappings(counters);
  pi_groups_close(&counters->groups);
  if (!pi_confined())
    pi_papi_sets_abandon(&counters->sets);
}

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
  counters->live_in_sets &=
      pi_confined() ? 0 : pi_papi_sets_read(&counters->sets, counters->latest);
  SET_FLOAT_STATUS(status);
  counters->counting = (counters->counting & ~counters->sets.terms) |
                       (counters->live_in_sets & ~counters->sets.silent);
}

static void read_rusage(struct pi_counters *counters) {
  struct rusage usage;
  if (getrusage(RUSAGE_THREAD, &usage) == 0)
    pi_usage_store(&pi_plan, counters->by_rusage, &usage, counters->latest);
  else
    counters->counting &= ~counters->by_rusage;
}

void pi_counters_read_unmapped(struct pi_counters *counters, uint64_t *totals) {
  int saved_errno = errno;
  uint32_t live = counters->unmapped & counters->counting;
  uint32_t grouped = live & counters->groups.terms;
  grouped &=
      ~pi_read_hybrid(&counters->pages, grouped & counters->by_hybrid_pages, counters->latest);
  if (grouped)
    counters->counting &= ~grouped | pi_groups_read(&counters->groups, grouped, counters->latest);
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
  if (!(counters->counting & term) || !pi_groups_read(&counters->groups, term, counters->latest)) {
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
  done |= pi_groups_read(&counters->groups, counters->groups.terms, totals);
  errno = saved_errno;
  return done & counters->counting;
}

uint32_t pi_counters_peek(struct pi_counters *counters, uint64_t *totals) {
  if (!pthread_equal(counters->owner, pthread_self()))
    return peek_from_outside(counters, totals);
  pi_counters_read(counters, PI_READER_ANY, totals);
  return counters->counting;
}

/* A page has the times of its last switch, which is when a group can start or stop. Enabled times
 * are read first, so that a switch meanwhile can only add to the running time. */
static bool pages_ran_throughout(const volatile struct perf_event_mmap_page *const *pages) {
  uint64_t enabled_ns = 0, running_ns = 0;
  for (unsigned kind = 0; kind < PI_MAX_CORE_KINDS; kind++)
    if (pages[kind] && pages[kind]->time_enabled > enabled_ns)
      enabled_ns = pages[kind]->time_enabled;
  for (unsigned kind = 0; kind < PI_MAX_CORE_KINDS; kind++)
    running_ns += pages[kind] ? pages[kind]->time_running : 0;
  return pi_ran_throughout(PI_SCOPE_THIS_THREAD, enabled_ns, running_ns);
}

/* A group is idle while its thread is on another kind of core, and a probe sees that only if it
 * runs there. Where the pages show a gap, the kernel has the last word: they may be half written.
 */
uint32_t pi_counters_unbroken(const struct pi_counters *counters) {
  uint32_t doubtful = 0;
  for (unsigned term = 0; term < pi_plan.term_count; term++)
    doubtful |= (uint32_t)!pages_ran_throughout(counters->pages.of[term]) << term;
  doubtful &= counters->counting;
  if (!doubtful)
    return counters->counting;
  int saved_errno = errno;
  uint64_t totals[PI_MAX_TERMS];
  doubtful &= ~pi_groups_read(&counters->groups, doubtful, totals);
  errno = saved_errno;
  return counters->counting & ~doubtful;
}
