/* What one name means: its terms and the formula over them. Nothing is counted yet. */
#ifndef PAPIINSTR_COMMON_EVENTS_RESOLVE_H
#define PAPIINSTR_COMMON_EVENTS_RESOLVE_H

#include "common/events/plan.h"

struct pi_resolution {
  char name[PI_EVENT_NAME_SIZE]; /* differs from the name asked for if it was replaced */
  bool never_zero;               /* any code at all makes it count */
  bool is_cpu_time;              /* as in struct pi_event */
  unsigned term_count;
  struct pi_term terms[PI_MAX_TERMS];
  struct pi_formula formula;
};

/* `name` is canonical. On failure, `reason` has the cause and the cure. */
bool pi_resolve_event(const char *name, enum pi_plan_mode mode, struct pi_resolution *resolution,
                      char reason[PI_REASON_SIZE]);

#endif
