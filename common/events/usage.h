/* Faults and context switches from struct rusage, which no setting can forbid. */
#ifndef PAPIINSTR_COMMON_EVENTS_USAGE_H
#define PAPIINSTR_COMMON_EVENTS_USAGE_H

#include "common/events/plan.h"

#include <sys/resource.h>

/* Whether struct rusage has the term. Its faults include those taken inside system calls. */
bool pi_usage_has(const struct pi_term *term);

/* The terms that are taken from it unless a ring counts them. perf_event would need a privilege
 * to count context switches in a group. */
uint32_t pi_usage_terms(const struct pi_event_plan *plan);

void pi_usage_store(const struct pi_event_plan *plan, uint32_t terms, const struct rusage *usage,
                    uint64_t *totals);

#endif
