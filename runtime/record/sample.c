#include "runtime/record/sample.h"

#include "runtime/base/options.h"

enum {
  /* The mean gap is at most this fraction of the calls so far. So rare calls are all measured, and
   * every estimate rests on dozens of samples. */
  CALLS_FOR_EACH_GAP = 32,
  /* `auto` lets measuring cost this fraction of the function's own time, */
  AUTO_TIME_RATIO = 200,
  AUTO_LARGEST_GAP = 1000, /* but goes no further than this. */
};

uint64_t pi_sample_seed(uint64_t thread_index) {
  return (pi_options.seed + thread_index * UINT64_C(0x632be59bd9b4e019)) *
         UINT64_C(0xd1342543de82ef95);
}

size_t pi_sample_size(void) {
  const struct pi_sample *sample = NULL;
  return sizeof *sample + pi_measure_count() * sizeof *sample->sums;
}

struct pi_sample *pi_sample_new(struct pi_arena *arena) {
  return pi_alloc_touched(arena, pi_sample_size());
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

uint64_t pi_sample_take(struct pi_thread *thread, struct pi_callpath *callpath) {
  struct pi_sample *sample = callpath->sample;
  if (callpath->calls >= sample->next_review) {
    uint64_t wanted = wanted_gap(sample), allowed = 1 + callpath->calls / CALLS_FOR_EACH_GAP;
    sample->mean_gap = wanted < allowed ? wanted : allowed;
    sample->next_review = callpath->calls + callpath->calls / 4 + CALLS_FOR_EACH_GAP / 2;
  }
  uint64_t weight = callpath->calls - sample->covered;
  sample->covered = callpath->calls;
  callpath->next_stop = callpath->calls + 1 + random_below(thread, 2 * sample->mean_gap - 1);
  return weight;
}

const struct pi_frame *pi_sample_split(const struct pi_frame *frame, uint64_t *elapsed,
                                       uint64_t *preemption) {
  uint64_t ns = pi_options.sample && frame->weight ? elapsed[pi_wait_measure(PI_PREEMPTED)] : 0;
  for (unsigned i = 0; i < pi_measure_count(); i++) {
    preemption[i] = i >= pi_measuring.width ? ns : 0;
    if (i == 0 && ns)
      preemption[i] = pi_scale_from_ns(pi_bucket_scale, ns);
    elapsed[i] -= preemption[i];
  }
  do
    frame = frame->caller;
  while (ns && frame->depth && !frame->weight);
  return frame;
}

void pi_sample_add(const struct pi_frame *frame, const uint64_t *elapsed) {
  struct pi_sample *sample = frame->callpath->sample;
  sample->caller = pi_frame_callpath(frame->caller);
  __atomic_signal_fence(__ATOMIC_SEQ_CST); /* a signal may end the process here */
  uint64_t weight = frame->weight;
  int64_t spread = (int64_t)(weight * (weight - 1));
  bool warm = sample->weight != 0;
  sample->weight += weight;
  sample->spread += spread;
  if (weight > sample->heaviest)
    sample->heaviest = weight;
  for (unsigned i = 0; i < pi_measure_count(); i++) {
    int64_t value = (int64_t)elapsed[i];
    pi_wide spread_value = (pi_wide)spread * value;
    sample->sums[i].weighted += (pi_wide)(int64_t)weight * value;
    sample->sums[i].spread += spread_value;
    sample->sums[i].spread_squares += spread_value * value;
    if (warm && value > sample->sums[i].largest)
      sample->sums[i].largest = value;
  }
}
