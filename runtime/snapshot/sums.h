/* The figures of one row of results, while they are added up. */
#ifndef PAPIINSTR_RUNTIME_SNAPSHOT_SUMS_H
#define PAPIINSTR_RUNTIME_SNAPSHOT_SUMS_H

#include "runtime/record/measuring.h"

enum pi_side {
  PI_INCLUSIVE,
  PI_SELF,
  PI_SIDES
};

enum pi_part {
  PI_VALUE,
  PI_VARIANCE, /* these two only under sampling; see estimate.c */
  PI_BIAS,
  PI_PARTS
};

/* All zeros is a row with no calls and nothing measured. */
struct pi_sums {
  uint64_t calls, items;
  uint32_t lost_terms; /* bit i: term i did not count on a thread that adds to this row */
  bool sampled;        /* sampling skipped some of its calls */
  bool has_inherited;  /* its self figures have those of a counted-only callee */
  pi_wide *figures;    /* null if nothing was measured */
};

/* The figures, made if need be, of one side and part: one for each measure. */
pi_wide *pi_sums_figures(struct pi_sums *sums, struct pi_arena *arena, enum pi_side side,
                         enum pi_part part);
const pi_wide *pi_sums_read(const struct pi_sums *sums, enum pi_side side, enum pi_part part);

void pi_sums_add(struct pi_sums *into, struct pi_arena *arena, const struct pi_sums *from);
void pi_sums_add_side(struct pi_sums *into, struct pi_arena *arena, const struct pi_sums *from,
                      enum pi_side side);
/* Adds one side's values, without their errors, to the inclusive ones. */
void pi_sums_include(struct pi_sums *into, struct pi_arena *arena, const struct pi_sums *from,
                     enum pi_side side);
void pi_sums_add_figure(struct pi_sums *into, struct pi_arena *arena, unsigned measure,
                        struct pi_figure figure);
void pi_sums_add_to(struct pi_sums *sums, struct pi_arena *arena, enum pi_side side,
                    enum pi_part part, unsigned measure, pi_wide amount);

/* Whether noise or an estimate has left the figure too low. The checked build counts these. */
bool pi_needs_clamp(const struct pi_sums *sums, pi_wide figure, pi_wide lowest, unsigned measure);
/* For a row that is complete: no figure is below zero, and no part above its whole. */
void pi_sums_finish(struct pi_sums *sums, const struct pi_clock *clock);

#endif
