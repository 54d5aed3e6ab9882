#include "runtime/snapshot/sums.h"

#include "runtime/base/options.h"

static size_t side_size(void) {
  return (size_t)(pi_options.sample ? PI_PARTS : 1) * pi_measure_count();
}

const pi_wide *pi_sums_read(const struct pi_sums *sums, enum pi_side side, enum pi_part part) {
  return sums->figures + side * side_size() + (size_t)part * pi_measure_count();
}

pi_wide *pi_sums_figures(struct pi_sums *sums, struct pi_arena *arena, enum pi_side side,
                         enum pi_part part) {
  if (!sums->figures)
    sums->figures = PI_NEW(arena, pi_wide, PI_SIDES * side_size());
  return (pi_wide *)pi_sums_read(sums, side, part);
}

static void add_first(size_t count, struct pi_sums *into, enum pi_side into_side,
                      struct pi_arena *arena, const struct pi_sums *from, enum pi_side from_side) {
  if (!from->figures)
    return;
  into->lost_terms |= from->lost_terms;
  pi_wide *sum = pi_sums_figures(into, arena, into_side, PI_VALUE);
  const pi_wide *addend = pi_sums_read(from, from_side, PI_VALUE);
  for (size_t i = 0; i < count; i++)
    sum[i] += addend[i];
}

void pi_sums_add_side(struct pi_sums *into, struct pi_arena *arena, const struct pi_sums *from,
                      enum pi_side side) {
  add_first(side_size(), into, side, arena, from, side);
}

void pi_sums_include(struct pi_sums *into, struct pi_arena *arena, const struct pi_sums *from,
                     enum pi_side side) {
  add_first(pi_measure_count(), into, PI_INCLUSIVE, arena, from, side);
}

void pi_sums_add(struct pi_sums *into, struct pi_arena *arena, const struct pi_sums *from) {
  into->calls += from->calls;
  into->items += from->items;
  into->sampled |= from->sampled;
  into->has_inherited |= from->has_inherited;
  for (enum pi_side side = 0; side < PI_SIDES; side++)
    pi_sums_add_side(into, arena, from, side);
}

void pi_sums_add_figure(struct pi_sums *into, struct pi_arena *arena, unsigned measure,
                        struct pi_figure figure) {
  pi_sums_figures(into, arena, PI_INCLUSIVE, PI_VALUE)[measure] += (int64_t)figure.inclusive;
  pi_sums_figures(into, arena, PI_SELF, PI_VALUE)[measure] += (int64_t)figure.self;
}

void pi_sums_add_to(struct pi_sums *sums, struct pi_arena *arena, enum pi_side side,
                    enum pi_part part, unsigned measure, pi_wide amount) {
  pi_sums_figures(sums, arena, side, part)[measure] += amount;
}

bool pi_needs_clamp(const struct pi_sums *sums, pi_wide figure, pi_wide lowest, unsigned measure) {
  if (measure == 0 || measure >= pi_measuring.width)
    return pi_clamped(figure < lowest, PI_CLAMP_TIME);
  if (sums->lost_terms & 1U << (measure - 1)) /* its cell will be empty */
    return false;
  bool exact = !pi_options.sample && !pi_measuring.plan->terms[measure - 1].steady_cost;
  return pi_clamped(figure < lowest, exact ? PI_CLAMP_EXACT : PI_CLAMP_EVENT);
}

static void keep_within(pi_wide *figure, pi_wide highest) {
  if (pi_clamped(*figure > highest, PI_CLAMP_TIME))
    *figure = highest;
}

/* Preemption is known exactly, so an estimate that it is part of gives way to it. */
static void cover_preemption(pi_wide *values, const struct pi_clock *clock) {
  pi_wide *waits = values + pi_measuring.width, known = waits[PI_PREEMPTED];
  if (known > pi_clock_ns(clock, values[0]))
    values[0] = pi_scale_from_ns(clock->ns_scale, (uint64_t)known);
  if (known > waits[PI_OFF_CPU])
    waits[PI_OFF_CPU] = known;
}

void pi_sums_finish(struct pi_sums *sums, const struct pi_clock *clock) {
  if (!sums->figures)
    return;
  pi_wide *inclusive = sums->figures, *self = pi_sums_figures(sums, NULL, PI_SELF, PI_VALUE);
  if (pi_options.sample) {
    cover_preemption(self, clock);
    cover_preemption(inclusive, clock);
  }
  for (unsigned i = 0; i < pi_measure_count(); i++) {
    if (pi_needs_clamp(sums, self[i], 0, i))
      self[i] = 0;
    if (pi_needs_clamp(sums, inclusive[i], self[i], i))
      inclusive[i] = self[i];
  }
  /* Waits are by the kernel's clock, which can differ from the timer by a few parts in a million.
   */
  for (enum pi_side side = 0; side < PI_SIDES; side++) {
    pi_wide *values = side == PI_SELF ? self : inclusive, *waits = values + pi_measuring.width;
    keep_within(&waits[PI_OFF_CPU], pi_clock_ns(clock, values[0]));
    keep_within(&waits[PI_PREEMPTED], waits[PI_OFF_CPU]);
  }
}
