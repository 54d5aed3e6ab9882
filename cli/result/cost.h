/* The numbers of one row: how often it ran, and a figure for each measure. */
#ifndef PAPIINSTR_CLI_RESULT_COST_H
#define PAPIINSTR_CLI_RESULT_COST_H

#include "common/arena.h"

#include <stdbool.h>
#include <stdint.h>

/* Not measured, or not measured in every process that ran the row. True values are never negative.
 */
#define MISSING INT64_C(-1)

enum scope {
  INCLUSIVE,
  SELF,
  SCOPE_COUNT,
};

struct figure {
  int64_t value[SCOPE_COUNT];
  double squared_error[SCOPE_COUNT]; /* squared, so that errors add like values */
};

/* All zeros is a row that never ran. */
struct cost {
  int64_t count; /* `calls` or `count` */
  unsigned figure_count;
  struct figure *figures; /* may be fewer than the result's measures: use the functions below */
};

extern const struct figure missing_figure;

/* `measure` indexes the result's measures; -1 gives MISSING. */
int64_t cost_value(const struct cost *cost, int measure, enum scope scope);
/* 0 if the value was not estimated from samples. */
double cost_error(const struct cost *cost, int measure, enum scope scope);
/* NaN for MISSING, so that it carries through arithmetic. */
double value_as_real(int64_t value);
/* MISSING if either is. */
int64_t value_sum(int64_t first, int64_t second);

void cost_copy(struct pi_arena *arena, struct cost *copy, const struct cost *cost);
void cost_add(struct pi_arena *arena, struct cost *total, const struct cost *part);
void cost_keep_least(struct cost *least, const struct cost *other);
void cost_keep_most(struct cost *most, const struct cost *other);
/* Copies the figures from `first_measure` on. */
void cost_join(struct pi_arena *arena, struct cost *cost, const struct cost *repeat,
               unsigned first_measure);

#endif
