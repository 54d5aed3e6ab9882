/* Each thread's copy of the counters that instrumented code adds to by itself. */
#ifndef PAPIINSTR_RUNTIME_RECORD_INLINE_COUNTERS_H
#define PAPIINSTR_RUNTIME_RECORD_INLINE_COUNTERS_H

#include "runtime/record/thread.h"

/* Counts of one unit, summed over copies of its counters. */
struct pi_unit_counts {
  struct pi_entry entry; /* owner: the unit's record */
  uint64_t counters[];
};

/* Sums of inline counters. Paths that have no counter each are in `pieces`. */
struct pi_inline_sums {
  struct pi_table units, pieces;
};

#define PI_EMPTY_INLINE_SUMS                                                                       \
  { PI_EMPTY_TABLE, PI_EMPTY_TABLE }

/* Counts that belong to no thread: an unloaded unit's own counters, and paths that missed a cache
 * while the thread's table was in use. */
PI_SHARED struct pi_inline_sums pi_stray_sums;

void pi_choose_inline_hooks(struct pi_hooks *hooks);
/* For pi_unit.table_offset. */
int64_t pi_counters_table_offset(void);

/* The rest need the lock. */
void pi_inline_unload(const struct pi_unit_record *record);
void pi_inline_add(struct pi_inline_sums *sums, struct pi_arena *arena,
                   const struct pi_unit_record *record, const uint64_t *counters);
/* Adds each copy of the unit's counters, times `sign`, to what pi_inline_read adds to that copy. */
void pi_inline_offset(const struct pi_unit_record *record, int sign);
/* One such copy without what it gained in pauses. Null if memory ran out. */
const uint64_t *pi_inline_read(const struct pi_unit_record *record, const uint64_t *counters,
                               struct pi_arena *arena);
/* In a forked child: the parent reports what was counted so far. */
void pi_inline_forget_counts(void);

#endif
