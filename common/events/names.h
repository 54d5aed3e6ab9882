/* Event names as users type them. Nothing here depends on the locale. */
#ifndef PAPIINSTR_COMMON_EVENTS_NAMES_H
#define PAPIINSTR_COMMON_EVENTS_NAMES_H

#include "common/events/plan.h"

/* Copies the next name and advances `list`; false at the end. Commas, semicolons and white space
 * separate names, except inside quotes. A component's name (sde:::lib::a b) ends only at a comma.
 * A name that does not fit is cut to PI_EVENT_NAME_SIZE - 1 bytes, a length that no plan takes. */
bool pi_next_event_name(const char **list, char name[PI_EVENT_NAME_SIZE]);

/* Whether it belongs to a PAPI component other than perf_event, whose names are free text. */
bool pi_is_component_name(const char *name);

/* Such as r00c0, with or without qualifiers. */
bool pi_is_raw_code(const char *event);

/* Spells a name as PAPI does: papi_tot_cyc is PAPI_TOT_CYC, page-faults:K is
 * perf::PAGE-FAULTS:k=1. False if the result is too long. */
bool pi_canonical_event_name(const char *typed, char name[PI_EVENT_NAME_SIZE]);

struct pi_spelling {
  const char *typed;
  unsigned distance;
  char nearest[PI_EVENT_NAME_SIZE]; /* empty until a candidate comes near */
};

void pi_spelling_consider(struct pi_spelling *spelling, const char *candidate);

#endif
