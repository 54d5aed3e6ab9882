/* One thread's figures at one moment. Its open calls are closed in the copy only, so the program
 * can go on. */
#ifndef PAPIINSTR_RUNTIME_SNAPSHOT_COPY_H
#define PAPIINSTR_RUNTIME_SNAPSHOT_COPY_H

#include "runtime/record/cut.h"
#include "runtime/record/trace.h"
#include "runtime/snapshot/site_copy.h"

struct pi_callpath_copy {
  const struct pi_callpath *callpath; /* only what never changes is read through it */
  struct pi_sums sums;
  const struct pi_sample *sample;
  /* For the later steps. */
  bool only_borrowed; /* the thread never took it; see runtime/record/starters.h */
  pi_wide *raised;    /* for each measure, what clamps have added below it */
  struct pi_callpath_row *row;
};

/* Owner and key as in pi_piece. */
struct pi_piece_row {
  struct pi_entry entry;
  struct pi_sums sums;
};

/* Calls that have no figures. Owner: the site. */
struct pi_unmeasured {
  struct pi_entry entry;
  uint64_t calls;
};

struct pi_thread_copy {
  struct pi_thread *thread;
  struct pi_thread_copy *next;
  struct pi_callpath_copy *callpaths; /* by index; one that was never finished has no `callpath` */
  size_t callpath_count;
  struct pi_table pieces, unmeasured;
  struct pi_site_copies by_site;
  char *open_calls; /* innermost first */
  size_t open_call_count;
  uint32_t lost_terms;
  uint64_t probe_time, overhead_wait_ns, switched_off_calls;
};

/* The arena has an `exhausted` handler. It reads nothing out of bounds even if the thread was in
 * the middle of a probe. Open calls have durations and values only with `ending`. */
struct pi_thread_copy *pi_copy_thread(struct pi_cut *cut, struct pi_arena *arena, bool ending);
/* To a table of pi_unmeasured, unless the site is off. */
void pi_count_unmeasured_calls(struct pi_table *rows, struct pi_arena *arena,
                               const struct pi_site *site, uint64_t calls);
/* Adds a table of pi_piece to one of pi_piece_row. */
void pi_copy_pieces(struct pi_table *rows, struct pi_arena *arena, const struct pi_table *pieces);

PI_INLINE struct pi_traced_call *pi_open_call(const struct pi_thread_copy *copy, size_t index) {
  return (struct pi_traced_call *)(copy->open_calls + index * pi_traced_call_size());
}

/* Null for the root and for the owner of call paths past the limit. Also for one that is newer than
 * the copy, which shows only in a copy that must be made anew. */
PI_INLINE struct pi_callpath_copy *pi_copy_of(const struct pi_thread_copy *copy,
                                              const struct pi_callpath *callpath) {
  return pi_callpath_site(callpath) && callpath->index < copy->callpath_count
             ? &copy->callpaths[callpath->index]
             : NULL;
}

PI_INLINE bool pi_is_recursive(const struct pi_callpath *callpath) {
  return callpath->folded_into != callpath && pi_callpath_site(callpath->folded_into);
}

#endif
