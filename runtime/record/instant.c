#include "runtime/record/instant.h"

#include "runtime/record/hooks.h"
#include "runtime/record/probe.h"

/* The probes know all that is out of the ordinary: a first call, sampling, a trace. */
static __attribute__((noinline)) void measure(struct pi_slot *slot, uintptr_t stack) {
  pi_hooks.leave(pi_hooks.enter(slot, stack));
}

static PI_COLD void add_first(struct pi_thread *thread, struct pi_durations *durations) {
  struct pi_overhead overhead;
  pi_overhead_begin(thread, &overhead);
  pi_durations_add(durations, &thread->arena, 0, 1);
  durations->span = 0; /* the next measured call finds out how far the ordinary ones reach */
  pi_overhead_end(thread, &overhead);
}

void pi_count_instant_call(struct pi_slot *slot) {
  if (pi_is_paused())
    return;
  const uintptr_t stack = PI_STACK_HERE();
  uint64_t site_hash = __atomic_load_n(&slot->hash, __ATOMIC_ACQUIRE);
  struct pi_thread *thread = pi_self;
  if (PI_UNLIKELY(!site_hash || pi_samples(PI_ANY_MODE) || pi_traces(PI_ANY_MODE) || thread->busy ||
                  !pi_try_claim(thread, stack))) {
    measure(slot, stack);
    return;
  }
  struct pi_callpath *callpath = pi_ready_callpath(thread, site_hash, stack);
  if (PI_UNLIKELY(!callpath || callpath->calls + 1 >= callpath->next_stop)) {
    pi_release(thread);
    measure(slot, stack);
    return;
  }
  callpath->calls++;
  if (PI_UNLIKELY(callpath->durations->shortest || !callpath->durations->buckets))
    add_first(thread, callpath->durations);
  else
    pi_durations_count(callpath->durations, 0, 1);
  pi_release(thread);
}
