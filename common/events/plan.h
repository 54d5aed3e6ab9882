/* From the user's event list to what has to be counted. An event is what the user named and gets a
 * column; a term is one counter. A derived preset is a formula over several terms. */
#ifndef PAPIINSTR_COMMON_EVENTS_PLAN_H
#define PAPIINSTR_COMMON_EVENTS_PLAN_H

#include <stdbool.h>
#include <stdint.h>

enum {
  PI_MAX_EVENTS = 16,
  PI_MAX_TERMS = 16,
  PI_EVENT_NAME_SIZE = 256,
};

struct pi_term {
  /* Every probe adds about the same to it (cycles, instructions, branches), so that its cost can
   * be calibrated and subtracted. Never true of faults or misses. */
  bool steady_cost;
};

struct pi_event {
  char name[PI_EVENT_NAME_SIZE];
  const char *reader; /* how it is read, for run.csv */
  uint32_t terms;     /* bit i: it uses term i */
};

struct pi_event_plan {
  unsigned event_count, term_count;
  struct pi_event events[PI_MAX_EVENTS];
  struct pi_term terms[PI_MAX_TERMS];
};

/* The event's value, given a count for each term. Integer arithmetic, async-signal-safe. */
int64_t pi_event_value(const struct pi_event_plan *plan, unsigned event, const int64_t *terms);

#endif
