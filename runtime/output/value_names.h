/* The `value` cell of values.csv and slowest.csv. */
#ifndef PAPIINSTR_RUNTIME_OUTPUT_VALUE_NAMES_H
#define PAPIINSTR_RUNTIME_OUTPUT_VALUE_NAMES_H

#include "runtime/record/sites.h"

/* `value` is a pi_token.value of the site. It needs the lock. */
const char *pi_value_name(const struct pi_site *site, uint64_t value, struct pi_arena *arena);

#endif
