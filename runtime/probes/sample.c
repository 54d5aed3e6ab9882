#include "runtime/probes/sample.h"

#include "runtime/measuring.h"
#include "runtime/options.h"

enum {
  /* The mean gap is at most this fraction of the calls so far. So rare calls are all measured, and
   * every estimate rests on dozens of samples. */
  CALLS_FOR_EACH_GAP = 32,
  /* `auto` lets measuring cost this fraction of the function's own time, */
  AUTO_TIME_RATIO = 200,
  AUTO_LARGEST_GAP = 1000, /* but goes no further than this. */
  /* Durations have long tails, for which two standard errors would cover too few runs. */
  STANDARD_ERRORS = 3,
  /* Calls of one kind that fill this many of the longest gaps are all missed in 2% of runs. */
  MISSED_GAPS = 2,
  /* Interrupts put up to this fraction of a function's time into a few calls, seldom sampled. */
  INTERRUPT_TIME_RATIO = 32,
};

uint64_t pi_sample_seed(uint64_t thread_index) {
  return (pi_options.seed + thread_index * UINT64_C(0x632be59bd9b4e019)) *
         UINT64_C(0xd1342543de82ef95);
}

struct pi_sample *pi_sample_new(struct pi_arena *arena) {
  struct pi_sample *sample = NULL;
  return pi_alloc_touched(arena, sizeof *sample + pi_measuring.width * sizeof *sample->sums);
}

static uint64_t random_below(struct pi_thread *thread, uint64_t limit) {
  thread->random += UINT64_C(0xa0761d6478bd642f);
  pi_unsigned_wide product =
      (pi_unsigned_wide)thread->random * (thread->random ^ UINT64_C(0xe7037ed1a0b428db));
  uint64_t bits = (uint64_t)(product >> 64) ^ (uint64_t)product;
  return (uint64_t)(((pi_unsigned_wide)bits * limit) >> 64);
}

static uint64_t wanted_gap(const struct pi_sample *sample) {
  if (!pi_options.sample_auto)
    return pi_options.sample;
  if (!sample->weight)
    return 1;
  int64_t mean_time = (int64_t)(sample->sums[0].weighted / sample->weight);
  uint64_t probe_time = pi_measuring.call_cost.inner[0] + pi_measuring.call_cost.outer[0];
  uint64_t budget = AUTO_TIME_RATIO * probe_time;
  if (!budget || mean_time <= (int64_t)(budget / AUTO_LARGEST_GAP))
    return AUTO_LARGEST_GAP;
  return 1 + budget / (uint64_t)mean_time;
}

uint64_t pi_sample_take(struct pi_thread *thread, struct pi_arc *arc) {
  struct pi_sample *sample = arc->sample;
  if (arc->calls >= sample->next_review) {
    uint64_t wanted = wanted_gap(sample), allowed = 1 + arc->calls / CALLS_FOR_EACH_GAP;
    sample->mean_gap = wanted < allowed ? wanted : allowed;
    sample->next_review = arc->calls + arc->calls / 4 + CALLS_FOR_EACH_GAP / 2;
  }
  uint64_t weight = arc->calls - sample->covered;
  sample->covered = arc->calls;
  arc->next_sample = arc->calls + 1 + random_below(thread, 2 * sample->mean_gap - 1);
  return weight;
}

void pi_sample_add(struct pi_sample *sample, uint64_t weight, const uint64_t *elapsed) {
  int64_t spread = (int64_t)(weight * (weight - 1));
  bool warm = sample->weight != 0;
  sample->weight += weight;
  sample->spread += spread;
  if (weight > sample->heaviest)
    sample->heaviest = weight;
  for (unsigned i = 0; i < pi_measuring.width; i++) {
    int64_t value = (int64_t)elapsed[i];
    pi_wide spread_value = (pi_wide)spread * value;
    sample->sums[i].weighted += (pi_wide)(int64_t)weight * value;
    sample->sums[i].spread += spread_value;
    sample->sums[i].spread_squares += spread_value * value;
    if (warm && value > sample->sums[i].largest)
      sample->sums[i].largest = value;
  }
}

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

struct pi_estimate pi_sample_estimate(const struct pi_arc *arc, unsigned measure) {
  const struct pi_sample *sample = arc->sample;
  if (pi_arc_site(arc)->walked || !sample->weight ||
      (!sample->spread && arc->calls == sample->covered))
    return (struct pi_estimate){0};
  pi_wide unseen_calls = arc->calls - sample->covered;
  pi_wide weighted = sample->sums[measure].weighted, mean = weighted / sample->weight;
  pi_wide variance = sample->sums[measure].spread_squares -
                     2 * mean * sample->sums[measure].spread + mean * mean * sample->spread;
  pi_wide unseen = unseen_calls * weighted / sample->weight;
  /* A sampled call runs colder than the probes did when they were calibrated, and what a skipped
   * one costs depends on the code around it. */
  pi_wide probe_doubt = (pi_wide)arc->calls * (int64_t)pi_measuring.call_cost.inner[measure] / 4;
  pi_wide interrupts = measure || weighted < 0 ? 0 : weighted / INTERRUPT_TIME_RATIO;
  return (struct pi_estimate){unseen,
                              variance + hidden_variance(sample, measure, mean, unseen_calls),
                              (unseen < 0 ? -unseen : unseen) + probe_doubt + interrupts};
}

static pi_wide square_root(pi_wide square) {
  pi_wide root = 0;
  for (pi_wide bit = (pi_wide)1 << 62; bit; bit >>= 1)
    if ((root + bit) * (root + bit) <= square)
      root += bit;
  return root;
}

pi_wide pi_sample_error(pi_wide variance, pi_wide slack) {
  return (variance > 0 ? STANDARD_ERRORS * square_root(variance) : 0) + slack;
}
