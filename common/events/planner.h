/* From the user's event list to a plan in which everything counts. */
#ifndef PAPIINSTR_COMMON_EVENTS_PLANNER_H
#define PAPIINSTR_COMMON_EVENTS_PLANNER_H

#include "common/events/plan.h"

enum pi_verdict {
  PI_EVENT_ADDED,
  PI_EVENT_REPEATED,
  PI_EVENT_SURPLUS, /* it counts alone, but not together with the plan's events */
  PI_EVENT_UNUSABLE,
};

struct pi_outcome {
  enum pi_verdict verdict;
  unsigned event;              /* where it is in the plan, if added or repeated */
  bool replaced;               /* by the nearest event that the CPU has, under that one's name */
  char reason[PI_REASON_SIZE]; /* cause and cure, if surplus or unusable */
};

/* Adds the event if it really counts beside those already there. */
struct pi_outcome pi_plan_add(struct pi_event_plan *plan, const char *name);

/* Gives `problem` one line, if the user has to know what became of `name`. */
void pi_report_outcome(const struct pi_event_plan *plan, const char *name,
                       const struct pi_outcome *outcome, void (*problem)(const char *line));

/* Both of the above for each name in the list. */
void pi_plan_add_list(struct pi_event_plan *plan, const char *list,
                      void (*problem)(const char *line));

/* Adds the first of the list that counts as itself; false if none does. */
bool pi_plan_add_first(struct pi_event_plan *plan, const char *list);

/* Loads the libraries that planning the list will need. Afterwards that never enters the loader. */
void pi_plan_load_libraries(const char *list, enum pi_plan_mode mode);

#endif
