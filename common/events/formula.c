#include "common/events/formula.h"

#include <stdlib.h>
#include <string.h>

static bool append(struct pi_formula *formula, uint32_t operation, uint32_t operand) {
  if (formula->length == PI_MAX_FORMULA_STEPS)
    return false;
  formula->steps[formula->length++] = (struct pi_formula_step){operation, operand};
  return true;
}

static bool compile_chain(struct pi_formula *formula, uint32_t operation, unsigned term_count) {
  bool fits = append(formula, PI_STEP_TERM, 0);
  for (unsigned term = 1; fits && term < term_count; term++)
    fits = append(formula, PI_STEP_TERM, term) && append(formula, operation, 0);
  return fits;
}

static bool compile_postfix(struct pi_formula *formula, const char *text, unsigned term_count) {
  unsigned depth = 0;
  while (*(text += strspn(text, "|"))) {
    if (strchr("+-*/", *text)) {
      if (depth-- < 2 || !append(formula, (unsigned char)*text++, 0))
        return false;
      continue;
    }
    bool is_term = *text == 'N';
    text += is_term;
    size_t digits = strspn(text, "0123456789");
    unsigned long number = strtoul(text, NULL, 10);
    if (!digits || number >= (is_term ? term_count : INT32_MAX) ||
        !append(formula, is_term ? PI_STEP_TERM : PI_STEP_CONSTANT, (uint32_t)number))
      return false;
    text += digits;
    depth++;
  }
  return depth == 1;
}

bool pi_formula_compile(struct pi_formula *formula, const char *derived, const char *postfix,
                        unsigned term_count) {
  formula->length = 0;
  if (strcmp(derived, "DERIVED_POSTFIX") == 0)
    return compile_postfix(formula, postfix, term_count);
  if (strcmp(derived, "DERIVED_ADD") == 0)
    return compile_chain(formula, '+', term_count);
  if (strcmp(derived, "DERIVED_SUB") == 0)
    return compile_chain(formula, '-', term_count);
  /* The other terms of a compound event only have to be running. */
  if (strcmp(derived, "NOT_DERIVED") == 0 || strcmp(derived, "DERIVED_CMPD") == 0)
    return append(formula, PI_STEP_TERM, 0);
  return false;
}

/* Unsigned, so that overflow wraps instead of being undefined. */
struct fraction {
  __uint128_t above, below;
};

static struct fraction apply(uint32_t operation, struct fraction a, struct fraction b) {
  switch (operation) {
  case '+':
    return (struct fraction){a.above * b.below + b.above * a.below, a.below * b.below};
  case '-':
    return (struct fraction){a.above * b.below - b.above * a.below, a.below * b.below};
  case '*':
    return (struct fraction){a.above * b.above, a.below * b.below};
  default:
    return (struct fraction){a.above * b.below, a.below * b.above};
  }
}

static int64_t truncated(struct fraction value) {
  if (value.below == 0)
    return 0;
  if ((__int128_t)value.below == -1)
    return (int64_t)-value.above;
  return (int64_t)((__int128_t)value.above / (__int128_t)value.below);
}

int64_t pi_formula_value(const struct pi_formula *formula, const int64_t *terms) {
  if (formula->length == 1 && formula->steps[0].operation == PI_STEP_TERM)
    return terms[formula->steps[0].operand];
  /* Each operand but one needs an operator after it. */
  struct fraction stack[PI_MAX_FORMULA_STEPS / 2] = {{0, 0}};
  unsigned depth = 0;
  for (unsigned i = 0; i < formula->length; i++) {
    struct pi_formula_step step = formula->steps[i];
    if (step.operation == PI_STEP_TERM) {
      stack[depth++] = (struct fraction){(__uint128_t)terms[step.operand], 1};
    } else if (step.operation == PI_STEP_CONSTANT) {
      stack[depth++] = (struct fraction){step.operand, 1};
    } else if (depth >= 2) {
      depth--;
      stack[depth - 1] = apply(step.operation, stack[depth - 1], stack[depth]);
    }
  }
  return truncated(stack[0]);
}
