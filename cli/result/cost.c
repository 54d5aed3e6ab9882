#include "cli/result/cost.h"

#include "cli/base/message.h"

#include <math.h>

int64_t cost_value(const struct cost *cost, int measure, enum scope scope) {
  return (unsigned)measure < cost->figure_count ? cost->figures[measure].value[scope] : MISSING;
}

static struct margin margin_of(const struct cost *cost, int measure, enum scope scope) {
  bool known = cost->margins && (unsigned)measure < cost->figure_count;
  return known ? cost->margins[measure][scope] : (struct margin){0};
}

double cost_error(const struct cost *cost, int measure, enum scope scope) {
  return (double)margin_of(cost, measure, scope).error;
}

double cost_bias(const struct cost *cost, int measure, enum scope scope) {
  return (double)margin_of(cost, measure, scope).bias;
}

bool cost_has_figures(const struct cost *cost) {
  for (unsigned measure = 0; measure < cost->figure_count; measure++)
    for (int scope = 0; scope < SCOPE_COUNT; scope++)
      if (cost->figures[measure].value[scope] != MISSING)
        return true;
  return false;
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

int64_t value_merge(enum pi_merge rule, int64_t first, int64_t second) {
  if (rule == PI_MERGE_SUM || first == MISSING || second == MISSING)
    return value_sum(first, second);
  return (first < second) == (rule == PI_MERGE_LEAST) ? first : second;
}

static void add_margin(struct margin *sum, struct margin part) {
  sum->bias = value_sum(sum->bias, part.bias);
  sum->squared_chance += part.squared_chance;
  sum->error = value_sum(sum->bias, llround(fmin(sqrt(sum->squared_chance), 0x1p62)));
}

static void make_room(struct pi_arena *arena, struct cost *cost, unsigned count, bool margins) {
  if (count <= cost->figure_count && (cost->margins || !margins))
    return;
  struct cost old = *cost;
  cost->figure_count = count > old.figure_count ? count : old.figure_count;
  cost->figures = PI_NEW(arena, struct figure, cost->figure_count);
  if (margins || old.margins)
    cost->margins = pi_arena_alloc(arena, cost->figure_count * sizeof *cost->margins);
  for (unsigned measure = 0; measure < cost->figure_count; measure++)
    cost_take(arena, cost, measure, &old, (int)measure);
}

void cost_take(struct pi_arena *arena, struct cost *cost, unsigned measure,
               const struct cost *source, int source_measure) {
  make_room(arena, cost, measure + 1, source->margins);
  for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
    cost->figures[measure].value[scope] = cost_value(source, source_measure, scope);
    if (cost->margins)
      cost->margins[measure][scope] = margin_of(source, source_measure, scope);
  }
}

void cost_subtract(struct cost *cost, unsigned measure, const struct cost *part, int subtrahend) {
  for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
    int64_t *value = &cost->figures[measure].value[scope];
    int64_t less = cost_value(part, subtrahend, scope);
    *value = *value == MISSING || less == MISSING ? MISSING : *value > less ? *value - less : 0;
    if (cost->margins)
      add_margin(&cost->margins[measure][scope], margin_of(part, subtrahend, scope));
  }
}

void cost_copy(struct pi_arena *arena, struct cost *copy, const struct cost *cost) {
  *copy = (struct cost){.count = cost->count, .figure_count = cost->figure_count};
  if (cost->figure_count)
    copy->figures = pi_arena_copy(arena, cost->figures, cost->figure_count * sizeof *cost->figures);
  if (cost->figure_count && cost->margins)
    copy->margins = pi_arena_copy(arena, cost->margins, cost->figure_count * sizeof *cost->margins);
}

/* A measure that `total` has no room for was missing from an earlier part, and stays missing. */
static void merge_scope(struct pi_arena *arena, enum pi_merge rule, struct cost *total,
                        const struct cost *part, enum scope scope) {
  for (unsigned measure = 0; measure < total->figure_count; measure++) {
    int64_t *value = &total->figures[measure].value[scope];
    *value = value_merge(rule, *value, cost_value(part, (int)measure, scope));
  }
  if (!part->margins || rule != PI_MERGE_SUM || !total->figure_count)
    return;
  make_room(arena, total, 0, true);
  for (unsigned measure = 0; measure < total->figure_count; measure++)
    add_margin(&total->margins[measure][scope], margin_of(part, (int)measure, scope));
}

void cost_merge(struct pi_arena *arena, enum pi_merge rule, struct cost *total,
                const struct cost *part) {
  total->count = value_merge(rule, total->count, part->count);
  for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
    merge_scope(arena, rule, total, part, scope);
}

bool cost_never_ran(const struct cost *cost) {
  return cost->count == 0 && !cost_has_figures(cost);
}

void cost_add(struct pi_arena *arena, struct cost *total, const struct cost *part) {
  if (cost_never_ran(part))
    return;
  if (cost_never_ran(total))
    cost_copy(arena, total, part);
  else
    cost_merge(arena, PI_MERGE_SUM, total, part);
}

void cost_add_self(struct pi_arena *arena, struct cost *total, const struct cost *part) {
  merge_scope(arena, PI_MERGE_SUM, total, part, SELF);
}
