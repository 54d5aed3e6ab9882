#include "cli/result/cost.h"

#include "cli/base/message.h"

#include <math.h>

const struct figure missing_figure = {.value = {MISSING, MISSING}};

static const struct figure *figure_of(const struct cost *cost, int measure) {
  return (unsigned)measure < cost->figure_count ? &cost->figures[measure] : &missing_figure;
}

int64_t cost_value(const struct cost *cost, int measure, enum scope scope) {
  return figure_of(cost, measure)->value[scope];
}

double cost_error(const struct cost *cost, int measure, enum scope scope) {
  return sqrt(figure_of(cost, measure)->squared_error[scope]);
}

double value_as_real(int64_t value) {
  return value == MISSING ? NAN : (double)value;
}

int64_t value_sum(int64_t first, int64_t second) {
  int64_t sum;
  if (first == MISSING || second == MISSING)
    return MISSING;
  if (__builtin_add_overflow(first, second, &sum))
    die("a sum is larger than the limit of 2^63 - 1");
  return sum;
}

static int64_t value_least(int64_t first, int64_t second) {
  return first < second ? first : second; /* MISSING is the least of all */
}

static int64_t value_most(int64_t first, int64_t second) {
  if (first == MISSING || second == MISSING)
    return MISSING;
  return first > second ? first : second;
}

/* A measure that `total` has no room for was missing from an earlier part, and stays missing. */
static inline void combine(struct cost *total, const struct cost *part,
                           int64_t (*operation)(int64_t, int64_t)) {
  total->count = operation(total->count, part->count);
  for (unsigned measure = 0; measure < total->figure_count; measure++) {
    struct figure *sum = &total->figures[measure];
    const struct figure *figure = figure_of(part, (int)measure);
    for (int scope = 0; scope < SCOPE_COUNT; scope++) {
      sum->value[scope] = operation(sum->value[scope], figure->value[scope]);
      sum->squared_error[scope] += figure->squared_error[scope];
    }
  }
}

static bool never_ran(const struct cost *cost) {
  if (cost->count != 0)
    return false;
  for (unsigned measure = 0; measure < cost->figure_count; measure++)
    for (int scope = 0; scope < SCOPE_COUNT; scope++)
      if (cost->figures[measure].value[scope] != MISSING)
        return false;
  return true;
}

void cost_join(struct pi_arena *arena, struct cost *cost, const struct cost *repeat,
               unsigned first_measure) {
  if (cost->figure_count < repeat->figure_count) {
    struct figure *figures = PI_NEW(arena, struct figure, repeat->figure_count);
    for (unsigned measure = 0; measure < first_measure; measure++)
      figures[measure] = *figure_of(cost, (int)measure);
    cost->figures = figures;
    cost->figure_count = repeat->figure_count;
  }
  for (unsigned measure = first_measure; measure < cost->figure_count; measure++)
    cost->figures[measure] = *figure_of(repeat, (int)measure);
}

void cost_copy(struct pi_arena *arena, struct cost *copy, const struct cost *cost) {
  copy->count = cost->count;
  cost_join(arena, copy, cost, 0);
}

void cost_add(struct pi_arena *arena, struct cost *total, const struct cost *part) {
  if (never_ran(part))
    return;
  if (never_ran(total))
    cost_copy(arena, total, part);
  else
    combine(total, part, value_sum);
}

void cost_keep_least(struct cost *least, const struct cost *other) {
  combine(least, other, value_least);
}

void cost_keep_most(struct cost *most, const struct cost *other) {
  combine(most, other, value_most);
}
