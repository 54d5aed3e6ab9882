#include "common/events/usage.h"

#include <linux/perf_event.h>

bool pi_usage_has(const struct pi_term *term) {
  return term->kind == PI_TERM_SWITCHES ||
         (term->kind == PI_TERM_FAULTS && !term->codes->exclude_user);
}

uint32_t pi_usage_terms(const struct pi_event_plan *plan) {
  return pi_terms_of_kind(plan, PI_TERM_SWITCHES) | pi_terms_of_kind(plan, PI_TERM_USAGE);
}

static long total(uint64_t event, const struct rusage *usage) {
  switch (event) {
  case PERF_COUNT_SW_PAGE_FAULTS:
    return usage->ru_minflt + usage->ru_majflt;
  case PERF_COUNT_SW_PAGE_FAULTS_MIN:
    return usage->ru_minflt;
  case PERF_COUNT_SW_PAGE_FAULTS_MAJ:
    return usage->ru_majflt;
  default:
    return usage->ru_nvcsw + usage->ru_nivcsw;
  }
}

void pi_usage_store(const struct pi_event_plan *plan, uint32_t terms, const struct rusage *usage,
                    uint64_t *totals) {
  for (; terms; terms &= terms - 1) {
    unsigned term = (unsigned)__builtin_ctz(terms);
    totals[term] = (uint64_t)total(plan->terms[term].codes->config, usage);
  }
}
