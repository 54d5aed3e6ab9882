/* PAPI's derived events as postfix programs over terms. */
#ifndef PAPIINSTR_COMMON_EVENTS_FORMULA_H
#define PAPIINSTR_COMMON_EVENTS_FORMULA_H

#include <stdbool.h>
#include <stdint.h>

enum {
  PI_MAX_FORMULA_STEPS = 64,
  PI_STEP_TERM = 'N',
  PI_STEP_CONSTANT = 'C',
};

struct pi_formula {
  unsigned length;
  struct pi_formula_step {
    uint32_t operation; /* PI_STEP_TERM, PI_STEP_CONSTANT, or one of + - * / */
    uint32_t operand;
  } steps[PI_MAX_FORMULA_STEPS];
};

/* `derived` and `postfix` are those of PAPI_event_info_t. False if the formula is malformed or
 * depends on the clock rate. */
bool pi_formula_compile(struct pi_formula *formula, const char *derived, const char *postfix,
                        unsigned term_count);

/* Exact until the result is truncated, as PAPI truncates it. A division by zero gives 0. */
int64_t pi_formula_value(const struct pi_formula *formula, const int64_t *terms);

#endif
