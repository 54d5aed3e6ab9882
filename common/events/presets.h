/* The common presets on current CPUs, which an installed PAPI is often too old to know. They need
 * no library. A preset is here only where the counters mean what its name says. */
#ifndef PAPIINSTR_COMMON_EVENTS_PRESETS_H
#define PAPIINSTR_COMMON_EVENTS_PRESETS_H

#include "common/events/plan.h"

/* Retired loads by where they found their data. PAPI has no presets for these. */
#define PI_LOADS_HIT_L2 "LOADS-HIT-L2"
#define PI_LOADS_MISSED_L2 "LOADS-MISSED-L2"
#define PI_LOADS_MISSED_L3 "LOADS-MISSED-L3"

enum {
  PI_MAX_PRESET_TERMS = 2
};

/* Returns the number of terms, or 0 unless every kind of core here has the preset. */
unsigned pi_preset_terms(const char *name, struct pi_term terms[PI_MAX_PRESET_TERMS],
                         struct pi_formula *formula);
bool pi_has_preset(const char *name);
/* Whether any CPU at all has it. */
bool pi_is_common_preset(const char *name);

/* The preset to count, under its own name, on a CPU that lacks this one; null if there is none. */
const char *pi_preset_stand_in(const char *name);

#endif
