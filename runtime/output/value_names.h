/* The `value` cell of values.csv and slowest.csv. */
#ifndef PAPIINSTR_RUNTIME_OUTPUT_VALUE_NAMES_H
#define PAPIINSTR_RUNTIME_OUTPUT_VALUE_NAMES_H

#include "runtime/record/sites.h"

/* Serves one snapshot. It starts with only the arena, which has an `exhausted` handler. */
struct pi_value_namer {
  struct pi_arena *arena;
  struct pi_symbols *symbols;
};

/* `value` is a pi_token.value of the site. */
const char *pi_value_name(struct pi_value_namer *namer, const struct pi_site *site, uint64_t value);

#endif
