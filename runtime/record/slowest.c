#include "runtime/record/slowest.h"

#include <string.h>

enum {
  /* Under measure=auto hundreds of functions are timed only until they prove short. Keeping their
   * slowest calls would double what they cost, so below this only a new maximum is kept. */
  SHORT_NS = 1000
};

/* The list is full. */
static struct pi_slow_call *fastest(const struct pi_slowest *slowest) {
  struct pi_slow_call *found = slowest->calls[0];
  for (unsigned i = 1; i < PI_SLOWEST_CALLS; i++)
    if (slowest->calls[i]->elapsed[0] < found->elapsed[0])
      found = slowest->calls[i];
  return found;
}

struct pi_slow_call *pi_slowest_place(struct pi_slowest *slowest, struct pi_arena *arena,
                                      uint64_t duration) {
  if (slowest->count == PI_SLOWEST_CALLS) {
    struct pi_slow_call *call = fastest(slowest);
    return call->elapsed[0] < duration ? call : NULL;
  }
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
  struct pi_slow_call *place = pi_slowest_place(slowest, arena, call->elapsed[0]);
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

uint64_t pi_slowest_floor(const struct pi_thread_site *here) {
  const struct pi_slowest *slowest = &here->slowest;
  if (pi_measuring.timeless)
    return UINT64_MAX;
  if (here->was_copied)
    return 0;
  uint64_t past_all = 0, past_one = UINT64_MAX, least = short_time(here->entry.owner);
  for (unsigned i = 0; i < slowest->count; i++) {
    uint64_t past = slowest->calls[i]->elapsed[0] + 1;
    past_all = past > past_all ? past : past_all;
    past_one = past < past_one ? past : past_one;
  }
  if (slowest->count == PI_SLOWEST_CALLS && past_one > least)
    return past_one;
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
  struct pi_slow_call *call = pi_slowest_place(&here->slowest, arena, pi_duration(elapsed[0]));
  if (call)
    pi_describe_slow_call(call, frame, elapsed);
}
