#include "runtime/output/sums.h"

#include "runtime/measuring.h"
#include "runtime/options.h"

static size_t side_size(void) {
  return (size_t)(pi_options.sample ? PI_PARTS : 1) * pi_measuring.width;
}

const pi_wide *pi_sums_read(const struct pi_sums *sums, enum pi_side side, enum pi_part part) {
  return sums->figures + side * side_size() + (size_t)part * pi_measuring.width;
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
  add_first(pi_measuring.width, into, PI_INCLUSIVE, arena, from, side);
}

void pi_sums_add(struct pi_sums *into, struct pi_arena *arena, const struct pi_sums *from) {
  into->calls += from->calls;
  for (enum pi_side side = 0; side < PI_SIDES; side++)
    pi_sums_add_side(into, arena, from, side);
}

void pi_sums_cover_self(struct pi_sums *sums) {
  for (unsigned i = 0; sums->figures && i < pi_measuring.width; i++) {
    pi_wide self = pi_sums_read(sums, PI_SELF, PI_VALUE)[i];
    if (sums->figures[i] < self)
      sums->figures[i] = self;
  }
}

void pi_sums_add_figure(struct pi_sums *into, struct pi_arena *arena, unsigned measure,
                        struct pi_figure figure) {
  pi_sums_figures(into, arena, PI_INCLUSIVE, PI_VALUE)[measure] += (int64_t)figure.inclusive;
  pi_sums_figures(into, arena, PI_SELF, PI_VALUE)[measure] += (int64_t)figure.self;
}
