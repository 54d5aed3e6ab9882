/* The sim:: events: their names, and the presets that they stand in for. */
#ifndef PAPIINSTR_RUNTIME_SOURCES_SIMULATED_H
#define PAPIINSTR_RUNTIME_SOURCES_SIMULATED_H

#include "common/events/plan.h"
#include "common/simulation_abi.h"

/* Whether any module that is loaded was compiled with `simulate`. */
bool pi_has_simulated_code(void);

/* Whether a simulated run can plan `list`, which may be null, without PAPI and libpfm. */
bool pi_simulation_serves(const char *list);

/* Fills the empty plan from `list`, or with the default if that is null. */
void pi_plan_simulated(struct pi_event_plan *plan, const char *list);

/* Whether the term has figures for lines, and then its column among the models' results. */
bool pi_term_column(const struct pi_term *term, unsigned *column);

/* The calling thread's running total of a term; null if memory ran out. Needs the lock. */
const volatile uint64_t *pi_simulated_total(const struct pi_term *term);

#endif
