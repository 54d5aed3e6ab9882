#include "runtime/record/simulated_calls.h"

#include "runtime/record/probe.h"

static struct pi_hooks general;

/* Each term is a total of the model's, so the terms are mapped in their order. */
PI_INLINE uint64_t reading(const struct pi_thread *thread, unsigned term) {
  return thread->counters.mapped[term].page->data_head - thread->overhead[1 + term];
}

PI_INLINE struct pi_token *enter(struct pi_slot *slot, uintptr_t stack, unsigned terms) {
  uint64_t site_hash = __atomic_load_n(&slot->hash, __ATOMIC_ACQUIRE);
  struct pi_thread *thread = pi_self;
  if (PI_UNLIKELY(!site_hash || thread->busy || !pi_try_claim(thread, stack)))
    return general.enter(slot, stack);
  struct pi_callpath *callpath = pi_ready_callpath(thread, site_hash, stack);
  if (PI_UNLIKELY(!callpath || callpath->calls + 1 >= callpath->next_stop ||
                  thread->counters.mapped_count != terms)) {
    pi_release(thread);
    return general.enter(slot, stack);
  }
  callpath->calls++;
  struct pi_frame *frame = pi_push(thread, callpath, callpath->callee_hash, stack);
  frame->start[0] = -thread->overhead[0];
#pragma GCC unroll 4
  for (unsigned term = 0; term < terms; term++)
    frame->start[1 + term] = reading(thread, term);
  pi_publish(thread, frame);
  pi_release(thread);
  return &frame->token;
}

/* A simulated run writes no durations, so the call path's totals are the only sink. */
static __attribute__((noinline)) void close_with_events(struct pi_frame *frame,
                                                        struct pi_thread *thread) {
  uint64_t values[PI_MAX_WIDTH];
  PI_EACH_MEASURE(i, PI_READER_ANY) {
    values[i] = i ? reading(thread, i - 1) : frame->start[0];
  }
  pi_pop(thread, frame, frame->callpath, PI_READER_ANY, 1, values);
  pi_release(thread);
}

PI_INLINE void leave(struct pi_token *token, unsigned terms) {
  struct pi_frame *frame = (struct pi_frame *)token;
  struct pi_thread *thread = pi_self;
  if (PI_UNLIKELY(token->inert || frame != thread->top || thread->counters.mapped_count != terms ||
                  !pi_try_claim(thread, frame->stack))) {
    general.leave(token);
    return;
  }
  uint64_t changes = 0;
#pragma GCC unroll 4
  for (unsigned term = 0; term < terms; term++)
    changes |= reading(thread, term) - frame->start[1 + term];
  if (PI_UNLIKELY(changes)) {
    close_with_events(frame, thread);
    return;
  }
  thread->top = frame->caller;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  --*frame->callpath->open_calls;
  pi_release(thread);
}

#define PROBES(name, terms)                                                                        \
  static __attribute__((aligned(64))) struct pi_token *enter_##name(struct pi_slot *slot,          \
                                                                    uintptr_t stack) {             \
    return enter(slot, stack, terms);                                                              \
  }                                                                                                \
  static __attribute__((aligned(64))) void leave_##name(struct pi_token *token) {                  \
    leave(token, terms);                                                                           \
  }

PROBES(two, 2)
PROBES(four, 4)
PROBES(some, pi_measuring.width - 1)

void pi_choose_simulated_probes(struct pi_hooks *hooks) {
  unsigned terms = pi_measuring.width - 1;
  if (!pi_measuring.timeless || pi_options.sample ||
      pi_terms_of_kind(pi_measuring.plan, PI_TERM_SIMULATED) != (UINT64_C(1) << terms) - 1)
    return;
  __atomic_store_n(&general.enter, hooks->enter, __ATOMIC_RELAXED);
  __atomic_store_n(&general.leave, hooks->leave, __ATOMIC_RELAXED);
  hooks->leave = terms == 2 ? leave_two : terms == 4 ? leave_four : leave_some;
  hooks->enter = terms == 2 ? enter_two : terms == 4 ? enter_four : enter_some;
}
