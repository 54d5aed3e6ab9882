/* Sharing events out among runs of a program. */
#ifndef PAPIINSTR_CLI_MEASURE_PASSES_H
#define PAPIINSTR_CLI_MEASURE_PASSES_H

#include "common/events/planner.h"

#include <glib.h>

/* Appends to `names`, which frees its strings, those of the list that it lacks. */
void names_add_list(GPtrArray *names, const char *list);

/* Fills an empty plan with events. Leaves in `names` those that have to wait for
 * another pass, and reports those that can never count. */
void plan_pass(struct pi_event_plan *plan, GPtrArray *names);

/* The plan's events, comma-separated. */
char *plan_names(const struct pi_event_plan *plan);

#endif
