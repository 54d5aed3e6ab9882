/* PAPIINSTR_SAMPLE: which calls of a call path are measured, and how far off the estimate can be.
 *
 * A measured call stands for itself and the calls skipped just before it; that number is its
 * weight. Gaps are drawn at random, before the call, so the weighted sum is an unbiased estimate.
 */
#ifndef PAPIINSTR_RUNTIME_RECORD_SAMPLE_H
#define PAPIINSTR_RUNTIME_RECORD_SAMPLE_H

#include "runtime/record/thread.h"

struct pi_sample {
  uint64_t covered;  /* the call path's calls up to the last that was measured */
  uint64_t weight;   /* of the measured calls that have ended */
  uint64_t heaviest; /* the largest weight */
  uint64_t mean_gap;
  uint64_t next_review; /* the number of calls at which mean_gap is chosen again */
  /* Of the call that was open around the last measured one to end, and so lost its cost. For an
   * OpenMP task or region that need not be the call path's owner; see starters.h. */
  const struct pi_callpath *caller;
  /* Sums over measured calls. With w the weight and x the call's figure, `spread` is w(w - 1). */
  pi_wide spread;
  struct {
    pi_wide weighted, spread, spread_squares; /* w x, w(w - 1) x, w(w - 1) x^2 */
    int64_t largest;                          /* x, leaving out the first call, which runs cold */
  } sums[];
};

uint64_t pi_sample_seed(uint64_t thread_index);
size_t pi_sample_size(void);
/* Null if memory ran out. */
struct pi_sample *pi_sample_new(struct pi_arena *arena);

/* For a call that is to be measured and is already counted: returns its weight, and draws a gap. */
uint64_t pi_sample_take(struct pi_thread *thread, struct pi_callpath *callpath);
/* A preemption says nothing of the calls that were skipped: it hits measured ones more often, as
 * they take longer. So it is not weighted. This moves it out of a call's `elapsed` into
 * `preemption`, both with all measures, and returns the frame that has it in its own figures. */
const struct pi_frame *pi_sample_split(const struct pi_frame *frame, uint64_t *elapsed,
                                       uint64_t *preemption);
/* For a measured call that has ended. It may have begun on another thread, or before a fork. */
void pi_sample_add(const struct pi_frame *frame, const uint64_t *elapsed);

#endif
