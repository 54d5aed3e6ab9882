/* The process's plan, and opening it for a thread. Each term gets the cheapest way that works:
 * a mapped page, else the group's read(2), else getrusage. */
#include "runtime/sources/counters.h"

#include "common/events/library.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

static struct pi_event_plan plan;
static void (*report_problem)(const char *line);

static void plan_defaults(void) {
  int pmu_error = pi_pmu_error();
  if (!pmu_error) {
    if (!pi_plan_add_first(&plan, "PAPI_BR_CN,PAPI_BR_INS"))
      pi_plan_add_first(&plan, "PAPI_TOT_INS,PAPI_TOT_CYC");
    pi_plan_add_first(&plan, "PAPI_L2_DCM,PAPI_L2_TCM,perf::CACHE-MISSES");
  }
  if (!plan.event_count)
    pi_plan_add_list(&plan, "perf::PAGE-FAULTS", report_problem);
  char line[2 * PI_EVENT_NAME_SIZE + 128];
  snprintf(line, sizeof line, "%s %s%s%s; PAPIINSTR_EVENTS chooses others",
           pmu_error ? "no hardware counters here, so counting" : "counting", plan.events[0].name,
           plan.event_count > 1 ? "," : "", plan.event_count > 1 ? plan.events[1].name : "");
  if (plan.event_count)
    report_problem(line);
}

const struct pi_event_plan *pi_counters_plan(const char *list, bool through_papi,
                                             void (*problem)(const char *line)) {
  report_problem = problem;
  plan.mode = through_papi ? PI_PLAN_PAPI : PI_PLAN_DIRECT;
  if (list)
    pi_plan_add_list(&plan, list, problem);
  else
    plan_defaults();
  if (pi_terms_of_kind(&plan, PI_TERM_PAPI))
    pi_library_keep();
  pi_library_release();
  return &plan;
}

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

/* The mapping keeps the event alive, so a ring needs no descriptor. */
static void open_rings(struct pi_counters *counters, uint32_t terms) {
  for (; terms; terms &= terms - 1) {
    struct pi_mapped_term ring = {.term = (uint32_t)__builtin_ctz(terms)};
    int number = pi_open_ring_event(&plan.terms[ring.term], &ring.shift);
    if (number < 0)
      continue;
    ring.page = map_event(number, true);
    pi_close_descriptor(number);
    if (ring.page)
      add_mapped(counters, ring);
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

/* Pages are mapped before the group starts: starting is what makes their offsets right. A mapped
 * group keeps one descriptor, the leader's, for pi_counters_peek. */
static void open_group(struct pi_counters *counters, uint32_t terms) {
  struct pi_group *group = &counters->group;
  const volatile struct perf_event_mmap_page *pages[PI_MAX_TERMS] = {0};
  pi_group_open(group, &plan, terms, PI_SCOPE_THIS_THREAD, 0);
  for (unsigned i = 0; i < group->size; i++)
    if (plan.terms[group->term_of[i]].kind == PI_TERM_HARDWARE)
      pages[i] = map_event(group->members[i].number, false);
  pi_group_enable(group);
  counters->counting |= group->terms;
  for (unsigned i = 0; i < group->size; i++) {
    bool readable = pages[i] && pages[i]->cap_user_rdpmc && pages[i]->index;
    if (readable)
      add_pmc(counters, pages[i], group->term_of[i]);
    else if (pages[i])
      unmap_event(pages[i], false);
    if (readable && i > 0)
      pi_perf_fd_close(&group->members[i]);
    else if (!pi_perf_fd_stow(&group->members[i]))
      group->error = EMFILE;
  }
}

static enum pi_reader reader_for(const struct pi_counters *counters) {
  if (plan.term_count == 0)
    return PI_READER_NONE;
  if (plan.term_count > 1 || counters->unmapped)
    return PI_READER_ANY;
  if (!counters->pmc_count)
    return PI_READER_RING;
  return counters->mapped->shift == PI_USUAL_PMC_SHIFT ? PI_READER_PMC : PI_READER_ANY;
}

static const char *reader_of(const struct pi_counters *counters, uint32_t terms) {
  if (terms & pi_terms_of_kind(&plan, PI_TERM_PAPI))
    return "PAPI_read";
  if (terms & counters->by_rusage)
    return "getrusage";
  if (terms & counters->unmapped)
    return "read(2)";
  return terms & pi_terms_of_kind(&plan, PI_TERM_HARDWARE) ? PI_PMC_INSTRUCTION : "ring";
}

/* The first thread speaks for all. */
static void name_readers(const struct pi_counters *counters) {
  static atomic_flag named = ATOMIC_FLAG_INIT;
  if (!atomic_flag_test_and_set(&named))
    for (unsigned i = 0; i < plan.event_count; i++)
      plan.events[i].reader = reader_of(counters, plan.events[i].terms);
}

static void report_failed_thread(const struct pi_counters *counters) {
  static atomic_flag reported = ATOMIC_FLAG_INIT;
  if (atomic_flag_test_and_set(&reported))
    return;
  char line[PI_REASON_SIZE + 64];
  char *reason = stpcpy(line, "a thread cannot count every event: ");
  int error = counters->group.error ? counters->group.error : EBUSY;
  pi_explain_perf_error(counters->sets.error == PAPI_ECOUNT ? EMFILE : error, NULL, reason);
  report_problem(line);
}

void pi_counters_open(struct pi_counters *counters) {
  uint32_t all = pi_all_terms(&plan);
  *counters = (struct pi_counters){.unmapped = all, .owner = pthread_self()};
  if (!all)
    return;
  uint32_t switches = pi_terms_of_kind(&plan, PI_TERM_SWITCHES);
  uint32_t in_sets = pi_terms_of_kind(&plan, PI_TERM_PAPI);
  pi_papi_sets_open(&counters->sets, &plan, in_sets, false);
  open_rings(counters, switches | pi_terms_of_kind(&plan, PI_TERM_FAULTS));
  open_group(counters, counters->unmapped & ~switches & ~in_sets);
  counters->by_rusage = counters->unmapped & switches;
  counters->counting |= counters->by_rusage;
  counters->live_in_sets = counters->sets.terms;
  counters->reader = reader_for(counters);

  /* Takes the page faults of a first read now, and finds what does not work. */
  uint64_t totals[PI_MAX_TERMS];
  pi_counters_read(counters, PI_READER_ANY, totals);
  name_readers(counters);
  if ((counters->counting | counters->live_in_sets) != all)
    report_failed_thread(counters);
}

const char *pi_counters_why_lost(const struct pi_event *event) {
  if (strncmp(event->name, "sde:::", strlen("sde:::")) == 0)
    return "the program had not registered it; check its spelling and letter case";
  if (!(event->terms &
        (pi_terms_of_kind(&plan, PI_TERM_HARDWARE) | pi_terms_of_kind(&plan, PI_TERM_PAPI))))
    return "a thread could not open it, or the program closed its descriptor";
  return "it could not be read throughout; stop other profilers, keep the program on one kind of "
         "core if the CPU is hybrid, and leave its descriptor open";
}

/* Afterwards every term reads as a constant, in the reader that the set then has. */
static void forget_mappings(struct pi_counters *counters) {
  counters->pmc_count = counters->mapped_count = counters->by_rusage = counters->live_in_sets = 0;
  counters->unmapped = pi_all_terms(&plan);
  counters->reader = reader_for(counters);
}

void pi_counters_close(struct pi_counters *counters) {
  for (unsigned i = 0; i < counters->mapped_count; i++)
    unmap_event(counters->mapped[i].page, i >= counters->pmc_count);
  forget_mappings(counters);
  pi_group_close(&counters->group);
  pi_papi_sets_close(&counters->sets);
}

/* A child does not inherit perf_event mappings, and their addresses may be in use again. */
void pi_counters_abandon(struct pi_counters *counters) {
  forget_mappings(counters);
  pi_group_close(&counters->group);
  pi_papi_sets_abandon(&counters->sets);
}
