#include "runtime/snapshot/estimate.h"

#include "runtime/record/sample.h"

enum {
  /* Durations have long tails, for which two standard errors would cover too few runs. */
  STANDARD_ERRORS = 3,
  /* Calls of one kind that fill this many of the longest gaps are all missed in 2% of runs. */
  MISSED_GAPS = 2,
  /* Interrupts put up to this fraction of a function's time into a few calls, seldom sampled. */
  INTERRUPT_TIME_RATIO = 32,
};

struct estimate {
  pi_wide unseen;   /* for the calls after the last that was measured */
  pi_wide variance; /* from the choice of calls; variances add */
  pi_wide bias;     /* what no variance shows; biases add too */
};

/* The variance to allow for rare, costly calls that the gaps may hide, and that the samples' own
 * variance then lacks. They are taken to cost as much as the costliest seen, or one event more than
 * the mean. */
static pi_wide hidden_variance(const struct pi_sample *sample, unsigned measure, pi_wide mean,
                               pi_wide unseen_calls) {
  pi_wide gap = unseen_calls > sample->heaviest ? unseen_calls : sample->heaviest;
  pi_wide excess = sample->sums[measure].largest - mean;
  pi_wide deviation = MISSED_GAPS * gap * (excess > 1 ? excess : 1) / STANDARD_ERRORS;
  return deviation * deviation;
}

static struct estimate estimate_of(const struct pi_callpath_copy *copy, unsigned measure) {
  const struct pi_sample *sample = copy->sample;
  pi_wide unseen_calls = copy->sums.calls - sample->covered;
  pi_wide weighted = sample->sums[measure].weighted, mean = weighted / sample->weight;
  pi_wide variance = sample->sums[measure].spread_squares -
                     2 * mean * sample->sums[measure].spread + mean * mean * sample->spread;
  pi_wide unseen = unseen_calls * weighted / sample->weight;
  /* A sampled call runs colder than the probes did when they were calibrated, and what a skipped
   * one costs depends on the code around it. */
  int64_t probe_cost =
      measure < pi_measuring.width ? (int64_t)pi_measuring.call_cost.inner[measure] : 0;
  pi_wide probe_doubt = (pi_wide)copy->sums.calls * probe_cost / 4;
  pi_wide interrupts = measure || weighted < 0 ? 0 : weighted / INTERRUPT_TIME_RATIO;
  return (struct estimate){unseen, variance + hidden_variance(sample, measure, mean, unseen_calls),
                           (unseen < 0 ? -unseen : unseen) + probe_doubt + interrupts};
}

static void add_estimates(struct pi_thread_copy *thread, struct pi_callpath_copy *copy,
                          struct pi_arena *arena) {
  const struct pi_callpath *callpath = copy->callpath;
  bool recursive = pi_is_recursive(callpath);
  copy->sums.sampled = !pi_measures_every_call(pi_callpath_site(callpath)) &&
                       (copy->sample->spread || copy->sums.calls != copy->sample->covered);
  /* A function that calls itself gains what it loses, whatever the estimate. */
  if (!copy->sums.sampled || !copy->sample->weight ||
      (recursive && callpath->folded_into == copy->sample->caller->folded_into))
    return;
  struct pi_callpath_copy *caller = pi_copy_of(thread, copy->sample->caller);
  for (unsigned i = 0; i < pi_measure_count(); i++) {
    struct estimate estimate = estimate_of(copy, i);
    pi_wide amounts[PI_PARTS] = {estimate.unseen, estimate.variance, estimate.bias};
    for (enum pi_part part = 0; part < PI_PARTS; part++) {
      pi_sums_add_to(&copy->sums, arena, PI_INCLUSIVE, part, i, recursive ? 0 : amounts[part]);
      pi_sums_add_to(&copy->sums, arena, PI_SELF, part, i, amounts[part]);
      if (caller)
        pi_sums_add_to(&caller->sums, arena, PI_SELF, part, i,
                       part == PI_VALUE ? -amounts[part] : amounts[part]);
    }
  }
}

void pi_add_estimates(struct pi_thread_copy *thread, struct pi_arena *arena) {
  for (size_t i = 0; i < thread->callpath_count; i++)
    if (thread->callpaths[i].callpath)
      add_estimates(thread, &thread->callpaths[i], arena);
}

static void add_error(struct pi_callpath_row *row, const struct pi_callpath_copy *copy,
                      enum pi_side side, struct pi_arena *arena) {
  for (enum pi_part part = PI_VARIANCE; part < PI_PARTS; part++)
    for (unsigned i = 0; i < pi_measure_count(); i++)
      pi_sums_add_to(&row->sums, arena, PI_INCLUSIVE, part, i,
                     pi_sums_read(&copy->sums, side, part)[i]);
}

/* A call path's inclusive figure is a sum of self figures, in which its callees' errors cancel.
 * What remains is the error of its own calls, and of recursive calls that lead out of it. */
void pi_add_callpath_errors(const struct pi_thread_copy *thread,
                            const struct pi_callpath_copy *copy, struct pi_arena *arena) {
  const struct pi_callpath *callpath = copy->callpath;
  if (pi_is_recursive(callpath)) {
    for (struct pi_callpath_row *left = pi_copy_of(thread, callpath->entry.owner)->row;
         left != copy->row && left->id; left = (struct pi_callpath_row *)left->entry.owner)
      add_error(left, copy, PI_SELF, arena);
  } else if (callpath->entry.owner == thread->thread->overflow) {
    add_error(copy->row, copy, PI_SELF, arena);
    add_error((struct pi_callpath_row *)copy->row->entry.owner, copy, PI_SELF, arena);
  } else {
    add_error(copy->row, copy, PI_INCLUSIVE, arena);
  }
}

static pi_wide square_root(pi_wide square) {
  pi_wide root = 0;
  for (pi_wide bit = (pi_wide)1 << 62; bit; bit >>= 1)
    if ((root + bit) * (root + bit) <= square)
      root += bit;
  return root;
}

pi_wide pi_sample_error(pi_wide variance, pi_wide bias) {
  return (variance > 0 ? STANDARD_ERRORS * square_root(variance) : 0) + bias;
}
