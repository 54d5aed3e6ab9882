#include "common/events/plan.h"

#include <linux/perf_event.h>
#include <string.h>

static enum pi_term_kind software_kind(struct pi_perf_code *code) {
  switch (code->config) {
  case PERF_COUNT_SW_PAGE_FAULTS:
  case PERF_COUNT_SW_PAGE_FAULTS_MIN:
  case PERF_COUNT_SW_PAGE_FAULTS_MAJ:
    return PI_TERM_FAULTS;
  case PERF_COUNT_SW_CONTEXT_SWITCHES:
  case PERF_COUNT_SW_CPU_MIGRATIONS:
  case PERF_COUNT_SW_CGROUP_SWITCHES:
    /* These happen in the kernel, so in user mode they would read 0. */
    code->exclude_user = code->exclude_kernel = false;
    code->exclude_hv = code->exclude_guest = true;
    return code->config == PERF_COUNT_SW_CONTEXT_SWITCHES ? PI_TERM_SWITCHES : PI_TERM_SOFTWARE;
  default:
    return PI_TERM_SOFTWARE;
  }
}

struct pi_term pi_perf_term(struct pi_perf_code code) {
  struct pi_term term = {.kind = PI_TERM_SOFTWARE, .codes = {code}};
  if (code.type == PERF_TYPE_SOFTWARE)
    term.kind = software_kind(term.codes);
  if (code.type == PERF_TYPE_SOFTWARE || code.type == PERF_TYPE_TRACEPOINT)
    return term;
  const struct pi_cpu *cpu = pi_cpu();
  term = (struct pi_term){
      .kind = PI_TERM_HARDWARE, .steady_cost = true, .core_kinds = pi_all_core_kinds()};
  for (unsigned kind = 0; kind < cpu->kind_count; kind++) {
    term.codes[kind] = code;
    if (code.type != PERF_TYPE_HARDWARE && code.type != PERF_TYPE_HW_CACHE)
      term.codes[kind].type = cpu->kinds[kind].type;
    else if (cpu->kind_count > 1)
      term.codes[kind].config |= (uint64_t)cpu->kinds[kind].type << PERF_PMU_TYPE_SHIFT;
  }
  return term;
}

bool pi_same_term(const struct pi_term *a, const struct pi_term *b) {
  return a->core_kinds == b->core_kinds && memcmp(a->codes, b->codes, sizeof a->codes) == 0 &&
         strcmp(a->papi_name, b->papi_name) == 0;
}

uint32_t pi_terms_of_kind(const struct pi_event_plan *plan, enum pi_term_kind kind) {
  uint32_t terms = 0;
  for (unsigned term = 0; term < plan->term_count; term++)
    terms |= (uint32_t)(plan->terms[term].kind == kind) << term;
  return terms;
}

int64_t pi_event_value(const struct pi_event_plan *plan, unsigned event, const int64_t *terms) {
  return pi_formula_value(&plan->events[event].formula, terms);
}
