/* The slowest calls of each site on each thread. They cost an ordinary call nothing, as its one
 * comparison of durations rules it out. Of n calls, about 10 ln(n / 10) are not ordinary. */
#ifndef PAPIINSTR_RUNTIME_RECORD_SLOWEST_H
#define PAPIINSTR_RUNTIME_RECORD_SLOWEST_H

#include "runtime/record/measuring.h"

struct pi_slow_call {
  const struct pi_callpath *callpath;
  const void *thread; /* only in a snapshot: its pi_thread_copy */
  uint64_t began;     /* pi_time() */
  uint64_t items, value;
  uint64_t elapsed[]; /* for each measure, waits too; the time is not negative */
};

PI_INLINE size_t pi_slow_call_size(void) {
  return sizeof(struct pi_slow_call) + pi_measure_count() * sizeof(uint64_t);
}

/* The record to write such a call to. Null if it is too fast, or memory ran out. */
struct pi_slow_call *pi_slowest_place(struct pi_slowest *slowest, struct pi_arena *arena,
                                      const uint64_t *elapsed);
/* Gives the copy, which may be null likewise. */
struct pi_slow_call *pi_slowest_add(struct pi_slowest *slowest, struct pi_arena *arena,
                                    const struct pi_slow_call *call);
/* Whether pi_keep_slow_call can lack calls that are slower than this one. */
bool pi_may_be_outdone(const struct pi_slow_call *call);

/* The shortest duration that would be kept now, of a call that is not preempted. */
PI_INLINE uint64_t pi_slowest_floor(const struct pi_thread_site *here) {
  return pi_measuring.timeless ? UINT64_MAX : here->was_copied ? 0 : here->slowest_floor;
}

void pi_describe_slow_call(struct pi_slow_call *call, const struct pi_frame *frame,
                           const uint64_t *elapsed);
void pi_keep_slow_call(struct pi_thread_site *here, struct pi_arena *arena,
                       const struct pi_frame *frame, const uint64_t *elapsed);

#endif
