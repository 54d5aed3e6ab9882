#include "runtime/record/slowest.h"

#include <string.h>

enum {
  /* Under measure=auto hundreds of functions are timed only until they prove short. Keeping their
   * slowest calls would double what they cost, so below this only a new maximum is kept. */
  SHORT_NS = 1000
};

static bool was_preempted(const uint64_t *elapsed) {
  return pi_mostly_preempted((int64_t)pi_scale_to_ns(pi_bucket_scale, pi_duration(elapsed[0])),
                             (int64_t)elapsed[pi_wait_measure(PI_PREEMPTED)]);
}

/* The calls of a list that were mostly preempted, or the others. */
struct kind {
  unsigned count;
  struct pi_slow_call *fastest, *slowest;
};

static struct kind kind_in(const struct pi_slowest *slowest, bool preempted) {
  struct kind kind = {0};
  for (unsigned i = 0; i < slowest->count; i++) {
    struct pi_slow_call *call = slowest->calls[i];
    if (was_preempted(call->elapsed) != preempted)
      continue;
    if (!kind.count || call->elapsed[0] < kind.fastest->elapsed[0])
      kind.fastest = call;
    if (!kind.count++ || call->elapsed[0] > kind.slowest->elapsed[0])
      kind.slowest = call;
  }
  return kind;
}

struct pi_slow_call *pi_slowest_place(struct pi_slowest *slowest, struct pi_arena *arena,
                                      const uint64_t *elapsed) {
  struct kind kind = kind_in(slowest, was_preempted(elapsed));
  if (kind.count >= PI_SLOWEST_CALLS)
    return kind.fastest->elapsed[0] < pi_duration(elapsed[0]) ? kind.fastest : NULL;
  if (slowest->count == PI_MOST_SLOW_CALLS) /* a signal handler left a call half written */
    return NULL;
  struct pi_slow_call **next = &slowest->calls[slowest->count];
  if (!*next && !(*next = pi_alloc_touched(arena, pi_slow_call_size())))
    return NULL;
  (*next)->callpath = NULL; /* for a reader that finds the thread stopped here */
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  slowest->count++;
  return *next;
}

struct pi_slow_call *pi_slowest_add(struct pi_slowest *slowest, struct pi_arena *arena,
                                    const struct pi_slow_call *call) {
  struct pi_slow_call *place = pi_slowest_place(slowest, arena, call->elapsed);
  return place ? memcpy(place, call, pi_slow_call_size()) : NULL;
}

static uint64_t short_time(const struct pi_site *site) {
  static uint64_t time; /* a division is too slow for each call */
  if (!__atomic_load_n(&time, __ATOMIC_RELAXED))
    __atomic_store_n(&time, pi_scale_from_ns(pi_bucket_scale, SHORT_NS), __ATOMIC_RELAXED);
  return pi_is_gated(site) ? __atomic_load_n(&time, __ATOMIC_RELAXED) : 0;
}

bool pi_may_be_outdone(const struct pi_slow_call *call) {
  return call->elapsed[0] < short_time(pi_callpath_site(call->callpath));
}

static uint64_t find_floor(const struct pi_thread_site *here) {
  struct kind kind = kind_in(&here->slowest, false);
  uint64_t least = short_time(here->entry.owner);
  if (kind.count >= PI_SLOWEST_CALLS && kind.fastest->elapsed[0] >= least)
    return kind.fastest->elapsed[0] + 1;
  uint64_t past_all = kind.count ? kind.slowest->elapsed[0] + 1 : 0;
  return past_all < least ? past_all : least;
}

void pi_describe_slow_call(struct pi_slow_call *call, const struct pi_frame *frame,
                           const uint64_t *elapsed) {
  call->callpath = NULL;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  call->began = frame->began;
  call->items = pi_token_word(&frame->token.items);
  call->value = pi_token_word(&frame->token.value);
  memcpy(call->elapsed, elapsed, pi_measure_count() * sizeof *elapsed);
  call->elapsed[0] = pi_duration(elapsed[0]);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  call->callpath = pi_frame_callpath(frame);
}

static void start_anew(struct pi_thread_site *here, struct pi_arena *arena) {
  if (!here->slowest_before)
    here->slowest_before = pi_alloc_touched(arena, sizeof *here->slowest_before);
  if (!here->slowest_before)
    return;
  for (unsigned i = 0; i < here->slowest.count; i++)
    pi_slowest_add(here->slowest_before, arena, here->slowest.calls[i]);
  here->slowest.count = 0;
  here->was_copied = false;
}

void pi_keep_slow_call(struct pi_thread_site *here, struct pi_arena *arena,
                       const struct pi_frame *frame, const uint64_t *elapsed) {
  if (here->was_copied)
    start_anew(here, arena);
  struct pi_slow_call *call = pi_slowest_place(&here->slowest, arena, elapsed);
  if (call)
    pi_describe_slow_call(call, frame, elapsed);
  here->slowest_floor = find_floor(here);
}
