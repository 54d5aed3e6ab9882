/* Arithmetic on the numbers of a row. */
#ifndef PAPIINSTR_CLI_RESULT_COST_H
#define PAPIINSTR_CLI_RESULT_COST_H

#include "common/arena.h"
#include "common/results/schema.h"

/* `measure` indexes the result's measures; -1 gives MISSING. */
int64_t cost_value(const struct cost *cost, int measure, enum scope scope);
/* 0 if the value was not estimated from samples. */
double cost_error(const struct cost *cost, int measure, enum scope scope);
/* The part of the error that adds linearly; the rest adds in quadrature. */
double cost_bias(const struct cost *cost, int measure, enum scope scope);
bool cost_has_figures(const struct cost *cost);
bool cost_never_ran(const struct cost *cost);
/* NaN for MISSING, so that it carries through arithmetic. */
double value_as_real(int64_t value);
/* MISSING if either is. `rule` is to take the sum, the least or the most. */
int64_t value_merge(enum pi_merge rule, int64_t first, int64_t second);
int64_t value_sum(int64_t first, int64_t second);

/* Sets `measure` to what `source` has as `source_measure`. */
void cost_take(struct pi_arena *arena, struct cost *cost, unsigned measure,
               const struct cost *source, int source_measure);
/* Takes what `part` has as `subtrahend` off `measure`, down to 0. */
void cost_subtract(struct cost *cost, unsigned measure, const struct cost *part, int subtrahend);
void cost_copy(struct pi_arena *arena, struct cost *copy, const struct cost *cost);
void cost_merge(struct pi_arena *arena, enum pi_merge rule, struct cost *total,
                const struct cost *part);
/* A row that never ran leaves a sum as it is. */
void cost_add(struct pi_arena *arena, struct cost *total, const struct cost *part);
/* Adds the self figures only. An empty `part` makes them MISSING. */
void cost_add_self(struct pi_arena *arena, struct cost *total, const struct cost *part);

#endif
