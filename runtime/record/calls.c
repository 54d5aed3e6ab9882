#include "runtime/record/calls.h"

#include "runtime/record/gate.h"
#include "runtime/record/probe.h"
#include "runtime/record/simulated_calls.h"
#include "runtime/record/unwind.h"

/* Every rare case leaves by a tail call, so that the common one needs no stack frame. */

static PI_COLD struct pi_token *open_slowly(struct pi_thread *thread, const struct pi_site *site,
                                            uintptr_t stack, uint64_t token_bits) {
  struct pi_callpath *callpath = pi_prepare_call(thread, site, stack);
  if (!callpath) {
    pi_release(thread);
    return pi_count_unmeasured(site);
  }
  struct pi_frame *frame = pi_open(thread, callpath, stack, PI_READER_ANY, thread->call_cost.outer);
  frame->token.inert = token_bits;
  return pi_hand_over(thread, frame);
}

static PI_COLD struct pi_token *enter_slowly(const struct pi_slot *slot, uintptr_t stack) {
  struct pi_thread *thread = pi_claim(stack);
  return thread ? open_slowly(thread, slot->record, stack, 0) : pi_count_unmeasured(slot->record);
}

static PI_COLD void leave_slowly(struct pi_token *token) {
  pi_leave_slowly((struct pi_frame *)token, pi_measuring.costs.call.inner);
}

/* A call that passes a closed gate is counted already. */
static __attribute__((noinline)) struct pi_token *pass_closed_gate(struct pi_slot *slot,
                                                                   uintptr_t stack) {
  const struct pi_site *site = slot->record;
  struct pi_thread *thread = site ? pi_claim(stack) : NULL;
  if (thread && pi_gate_wants_check(thread, slot))
    return open_slowly(thread, site, stack, PI_TOKEN_SPECIAL);
  if (thread)
    pi_release(thread);
  return &pi_inert_token;
}

PI_INLINE struct pi_token *enter_while_off(struct pi_slot *slot, uintptr_t stack) {
  uint64_t why = __atomic_load_n(&slot->why_off, __ATOMIC_RELAXED);
  struct pi_thread *thread = pi_self;
  if (PI_UNLIKELY(why == PI_GATE_IS_CLOSED))
    return pass_closed_gate(slot, stack);
  if (PI_UNLIKELY(thread->busy))
    return pi_enter_while_off(slot);
  pi_count_switched_off(thread, why - PI_CALLEE_COUNTS);
  return &thread->inert_token;
}

/* These two take over where the first try at a reading has failed. */
static PI_COLD struct pi_token *start_slowly(struct pi_thread *thread, struct pi_frame *frame) {
  uint64_t now[PI_MAX_WIDTH];
  uint64_t began =
      pi_read(thread, PI_READER_ANY, PI_ANY_MODE, PI_OPENING, thread->call_cost.outer, now);
  pi_start(thread, frame, PI_READER_ANY, began, now);
  return pi_hand_over(thread, frame);
}

static PI_COLD void close_slowly(struct pi_frame *frame, struct pi_thread *thread) {
  pi_close_above(thread, frame->caller, thread->call_cost.inner);
  pi_release(thread);
}

PI_INLINE struct pi_token *open_call(struct pi_thread *thread, struct pi_callpath *callpath,
                                     uintptr_t stack, enum pi_reader reader, enum pi_mode mode) {
  uint64_t calls = callpath->calls + 1;
  struct pi_frame *frame = pi_push(thread, callpath, callpath->callee_hash, stack);
  callpath->calls = calls;
  if (mode == PI_SAMPLED)
    frame->weight = pi_sample_take(thread, callpath);
  uint64_t now[PI_MAX_WIDTH], began;
  if (reader == PI_READER_ANY) {
    began = pi_read(thread, reader, mode, PI_OPENING, thread->call_cost.outer, now);
  } else {
    if (!pi_try_reading(thread, reader, PI_OPENING, now))
      return start_slowly(thread, frame);
    began = pi_discount(thread, reader, mode, thread->call_cost.outer, now);
  }
  pi_start(thread, frame, reader, began, now);
  return pi_hand_over(thread, frame);
}

PI_INLINE void close_call(struct pi_thread *thread, struct pi_frame *frame, enum pi_reader reader,
                          enum pi_mode mode, enum pi_moment moment, uint64_t *values) {
  const uint64_t *cost = thread->call_cost.inner;
  if (reader == PI_READER_ANY)
    pi_close_after_reading(thread, frame, reader, mode,
                           pi_read(thread, reader, mode, moment, cost, values), values);
  else if (pi_try_reading(thread, reader, moment, values))
    pi_close(thread, frame, reader, mode, pi_discount(thread, reader, mode, cost, values), values);
  else
    close_slowly(frame, thread);
}

/* Out of line, so that the calls which sampling skips save no registers for them. */
static __attribute__((noinline)) struct pi_token *
open_sample(struct pi_thread *thread, uintptr_t stack, struct pi_callpath *callpath) {
  if (PI_UNLIKELY(callpath->calls + 1 >= callpath->sample->next_review))
    return open_slowly(thread, pi_callpath_site(callpath), stack, 0);
  return open_call(thread, callpath, stack, PI_READER_ANY, PI_SAMPLED);
}

static __attribute__((noinline)) void close_sample(struct pi_frame *frame,
                                                   struct pi_thread *thread) {
  uint64_t values[PI_MAX_MEASURES];
  close_call(thread, frame, PI_READER_ANY, PI_SAMPLED, PI_CLOSING_AFTER_FENCE, values);
}

/* With no clock to read, a call costs as much as the loads that lead from one call path to the
 * next. So the callees' hash is computed, and the call path only confirms it: the lookup for a
 * callee can then begin before this one has ended. */
PI_INLINE struct pi_token *open_skipped(struct pi_thread *thread, struct pi_callpath *callpath,
                                        uint64_t site_hash, uintptr_t stack) {
  uint64_t callee_hash = pi_callee_hash(thread->top->callee_hash + site_hash);
  if (PI_UNLIKELY(pi_opaque(callee_hash) != callpath->callee_hash)) {
    __asm__ volatile(""); /* keeps this a branch, which is predicted */
    callee_hash = callpath->callee_hash;
  }
  callpath->calls++;
  struct pi_frame *frame = pi_push(thread, callpath, callee_hash, stack);
  frame->weight = 0;
  pi_publish(thread, frame);
  pi_release(thread);
  return &frame->token;
}

PI_INLINE struct pi_token *enter(struct pi_slot *slot, uintptr_t stack, enum pi_reader reader,
                                 enum pi_mode mode) {
  uint64_t site_hash = __atomic_load_n(&slot->hash, __ATOMIC_ACQUIRE);
  if (PI_UNLIKELY(!site_hash))
    return enter_while_off(slot, stack);
  struct pi_thread *thread = pi_self;
  if (PI_UNLIKELY(thread->busy || !pi_try_claim(thread, stack)))
    return enter_slowly(slot, stack);
  struct pi_callpath *callpath = pi_ready_callpath(thread, site_hash, stack);
  if (PI_UNLIKELY(!callpath))
    return open_slowly(thread, slot->record, stack, 0);
  if (PI_UNLIKELY(callpath->calls + 1 >= callpath->next_stop))
    return mode == PI_SAMPLED ? open_sample(thread, stack, callpath)
                              : open_slowly(thread, slot->record, stack, 0);
  return mode == PI_SAMPLED ? open_skipped(thread, callpath, site_hash, stack)
                            : open_call(thread, callpath, stack, reader, mode);
}

PI_INLINE void leave_measured(struct pi_frame *frame, enum pi_reader reader, enum pi_mode mode) {
  uint64_t values[PI_MAX_MEASURES];
  if (pi_reads_clock(reader))
    pi_wait_for_earlier_work();
  struct pi_thread *thread = pi_self;
  struct pi_early_reading early = pi_read_early(thread, reader);
  values[0] = early.time;
  if (PI_UNLIKELY(frame != thread->top || !pi_try_claim(thread, frame->stack)))
    leave_slowly(&frame->token);
  else if (PI_UNLIKELY(pi_is_stale(thread, early, frame->token.inert)))
    close_slowly(frame, thread);
  else
    close_call(thread, frame, reader, mode, PI_CLOSING_EARLY, values);
}

PI_INLINE void leave_sampled_or_not(struct pi_frame *frame) {
  if (PI_UNLIKELY(frame->weight))
    pi_wait_for_earlier_work();
  struct pi_thread *thread = pi_self;
  if (PI_UNLIKELY(frame != thread->top || !pi_try_claim(thread, frame->stack))) {
    leave_slowly(&frame->token);
  } else if (PI_UNLIKELY(frame->weight)) {
    close_sample(frame, thread);
  } else {
    pi_skip(thread, frame);
    pi_release(thread);
  }
}

/* A handler that interrupts a probe gets inert tokens only, so `busy` needs no test here. */
PI_INLINE void leave(struct pi_token *token, enum pi_reader reader, enum pi_mode mode) {
  if (PI_UNLIKELY(token->inert)) {
    if (token->inert != PI_TOKEN_INERT)
      leave_slowly(token);
  } else if (mode == PI_SAMPLED) {
    leave_sampled_or_not((struct pi_frame *)token);
  } else {
    leave_measured((struct pi_frame *)token, reader, mode);
  }
}

#define PROBES(name, reader, mode)                                                                 \
  static __attribute__((aligned(64))) struct pi_token *enter_##name(struct pi_slot *slot,          \
                                                                    uintptr_t stack) {             \
    return enter(slot, stack, reader, mode);                                                       \
  }                                                                                                \
  static __attribute__((aligned(64))) void leave_##name(struct pi_token *token) {                  \
    leave(token, reader, mode);                                                                    \
  }

PROBES(time, PI_READER_NONE, PI_PLAIN)
PROBES(ring, PI_READER_RING, PI_PLAIN)
PROBES(pmc, PI_READER_PMC, PI_PLAIN)
PROBES(any, PI_READER_ANY, PI_PLAIN)
PROBES(sampled, PI_READER_ANY, PI_SAMPLED)
PROBES(traced_time, PI_READER_NONE, PI_TRACED)
PROBES(traced_ring, PI_READER_RING, PI_TRACED)
PROBES(traced_pmc, PI_READER_PMC, PI_TRACED)
PROBES(traced_any, PI_READER_ANY, PI_TRACED)

void pi_choose_call_probes(struct pi_hooks *hooks) {
  static const struct pair {
    struct pi_token *(*enter)(struct pi_slot *, uintptr_t);
    void (*leave)(struct pi_token *);
  } sampled = {enter_sampled, leave_sampled},
    traced[] =
        {
            [PI_READER_NONE] = {enter_traced_time, leave_traced_time},
            [PI_READER_RING] = {enter_traced_ring, leave_traced_ring},
            [PI_READER_PMC] = {enter_traced_pmc, leave_traced_pmc},
            [PI_READER_ANY] = {enter_traced_any, leave_traced_any},
        },
    plain[] = {
        [PI_READER_NONE] = {enter_time, leave_time},
        [PI_READER_RING] = {enter_ring, leave_ring},
        [PI_READER_PMC] = {enter_pmc, leave_pmc},
        [PI_READER_ANY] = {enter_any, leave_any},
    };
  const struct pair *pair =
      pi_options.sample ? &sampled : (pi_measuring.traces ? traced : plain) + pi_measuring.reader;
  hooks->leave = pair->leave;
  hooks->enter = pair->enter;
  pi_choose_simulated_probes(hooks);
}
