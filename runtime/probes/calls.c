#include "runtime/probes/calls.h"

#include "runtime/probes/probe.h"

_Thread_local struct pi_token pi_inert_token = {.close_first = 1, .inert = PI_TOKEN_INERT};

struct pi_token *pi_count_bare(const struct pi_site *site) {
  __atomic_fetch_add(&((struct pi_site *)site)->bare_calls, 1, __ATOMIC_RELAXED);
  return &pi_inert_token;
}

static PI_COLD struct pi_token *enter_slowly(const struct pi_slot *slot, uintptr_t stack) {
  const struct pi_site *site = slot->record;
  struct pi_thread *thread = pi_claim(stack);
  if (!thread)
    return pi_count_bare(site);
  struct pi_arc *arc = pi_prepare_call(thread, site, stack);
  if (arc)
    pi_open(thread, arc, stack, PI_SHAPE_ANY, PI_ANY_MODE, thread->call_cost.outer);
  struct pi_token *token = arc ? &thread->top->token : pi_count_bare(site);
  pi_release(thread);
  return token;
}

PI_COLD void pi_leave_slowly(struct pi_token *token) {
  struct pi_frame *frame = (struct pi_frame *)token;
  struct pi_thread *thread = pi_claim_to_close(frame);
  if (!thread)
    return;
  pi_close_above(thread, frame->caller, thread->call_cost.inner);
  pi_release(thread);
}

static PI_COLD void leave_with_rare_duration(struct pi_thread *thread, struct pi_arc *arc,
                                             uint64_t elapsed, uint64_t weight) {
  pi_add_rare_duration(thread, arc, elapsed, weight);
  pi_release(thread);
}

static PI_COLD struct pi_token *start_slowly(struct pi_thread *thread, struct pi_frame *frame) {
  pi_start(thread, frame, PI_SHAPE_ANY, PI_PLAIN, thread->call_cost.outer);
  pi_publish(thread, frame);
  pi_release(thread);
  return &frame->token;
}

/* Every rare case leaves by a tail call, so that the common one needs no stack frame. */
PI_INLINE struct pi_token *open_call(struct pi_thread *thread, struct pi_arc *arc, uintptr_t stack,
                                     enum pi_shape shape, enum pi_mode mode) {
  struct pi_frame *frame = thread->top->deeper;
  if (!pi_open(thread, arc, stack, shape, mode, thread->call_cost.outer))
    return start_slowly(thread, frame);
  pi_release(thread);
  return &frame->token;
}

static PI_COLD void close_slowly(struct pi_frame *frame, struct pi_thread *thread);

PI_INLINE void close_call(struct pi_thread *thread, struct pi_frame *frame, enum pi_shape shape,
                          enum pi_mode mode) {
  uint64_t values[PI_MAX_WIDTH];
  if (!pi_read_raw(thread, shape, false, values)) {
    close_slowly(frame, thread);
    return;
  }
  uint64_t ended = pi_discount(thread, shape, mode, thread->call_cost.inner, values);
  struct pi_arc *arc = frame->arc;
  struct pi_activity *activity = arc->activity;
  uint64_t weight = pi_samples(mode) ? frame->weight : 1;
  pi_pop(thread, frame, arc, shape, weight, values);
  pi_record(thread, frame, arc, shape, mode, ended, values);
  if (pi_try_duration(activity, values[0], weight))
    pi_release(thread);
  else
    leave_with_rare_duration(thread, arc, values[0], weight);
}

static PI_COLD void close_slowly(struct pi_frame *frame, struct pi_thread *thread) {
  close_call(thread, frame, PI_SHAPE_ANY, PI_PLAIN);
}

/* Out of line, so that the calls which sampling skips save no registers for them. */
static __attribute__((noinline)) struct pi_token *open_sample(struct pi_thread *thread,
                                                              uintptr_t stack, struct pi_arc *arc) {
  return open_call(thread, arc, stack, PI_SHAPE_ANY, PI_SAMPLED);
}

static __attribute__((noinline)) void close_sample(struct pi_frame *frame,
                                                   struct pi_thread *thread) {
  close_call(thread, frame, PI_SHAPE_ANY, PI_SAMPLED);
}

/* With no clock to read, a call costs as much as the loads that lead from one arc to the next. So
 * the context's hash is computed, and the arc only confirms it: the lookup for a callee can then
 * begin before this one has ended. */
PI_INLINE struct pi_token *open_unmeasured(struct pi_thread *thread, struct pi_arc *arc,
                                           uint64_t site_hash, uintptr_t stack) {
  uint64_t context_hash = pi_own_context_hash(thread->top->context_hash + site_hash);
  if (PI_UNLIKELY(pi_opaque(context_hash) != arc->context_hash)) {
    __asm__ volatile(""); /* keeps this a branch, which is predicted */
    context_hash = arc->context_hash;
  }
  arc->calls++;
  struct pi_frame *frame = pi_push(thread, arc, context_hash, stack);
  frame->weight = 0;
  pi_publish(thread, frame);
  pi_release(thread);
  return &frame->token;
}

PI_INLINE struct pi_token *enter(struct pi_slot *slot, uintptr_t stack, enum pi_shape shape,
                                 enum pi_mode mode) {
  uint64_t site_hash = __atomic_load_n(&slot->hash, __ATOMIC_ACQUIRE);
  if (PI_UNLIKELY(!site_hash))
    return &pi_inert_token;
  struct pi_thread *thread = pi_self;
  if (PI_UNLIKELY(thread->busy || !pi_try_claim(thread, stack)))
    return enter_slowly(slot, stack);
  struct pi_arc *arc = pi_ready_arc(thread, site_hash, stack);
  if (PI_UNLIKELY(!arc)) {
    pi_release(thread);
    return enter_slowly(slot, stack);
  }
  if (mode != PI_SAMPLED)
    return open_call(thread, arc, stack, shape, mode);
  if (PI_UNLIKELY(arc->calls + 1 >= arc->next_sample))
    return open_sample(thread, stack, arc);
  return open_unmeasured(thread, arc, site_hash, stack);
}

/* A handler that interrupts a probe gets inert tokens only, so `busy` needs no test here. */
PI_INLINE void leave(struct pi_token *token, enum pi_shape shape, enum pi_mode mode) {
  struct pi_frame *frame = (struct pi_frame *)token;
  struct pi_thread *thread = pi_self;
  if (PI_UNLIKELY(token->inert)) {
    if (token->inert != PI_TOKEN_INERT)
      pi_leave_slowly(token);
  } else if (PI_UNLIKELY(frame != thread->top || !pi_try_claim(thread, frame->stack))) {
    pi_leave_slowly(token);
  } else if (mode != PI_SAMPLED) {
    close_call(thread, frame, shape, mode);
  } else if (PI_UNLIKELY(frame->weight)) {
    close_sample(frame, thread);
  } else {
    pi_skip(thread, frame);
    pi_release(thread);
  }
}

#define PROBES(name, shape, mode)                                                                  \
  static __attribute__((aligned(64))) struct pi_token *enter_##name(struct pi_slot *slot,          \
                                                                    uintptr_t stack) {             \
    return enter(slot, stack, shape, mode);                                                        \
  }                                                                                                \
  static __attribute__((aligned(64))) void leave_##name(struct pi_token *token) {                  \
    leave(token, shape, mode);                                                                     \
  }

PROBES(time, PI_SHAPE_NONE, PI_PLAIN)
PROBES(ring, PI_SHAPE_ONE_RING, PI_PLAIN)
PROBES(pmc, PI_SHAPE_ONE_PMC, PI_PLAIN)
PROBES(any, PI_SHAPE_ANY, PI_PLAIN)
PROBES(sampled, PI_SHAPE_ANY, PI_SAMPLED)
PROBES(traced, PI_SHAPE_ANY, PI_TRACED)

void pi_choose_call_probes(struct pi_hooks *hooks) {
  static const struct pair {
    struct pi_token *(*enter)(struct pi_slot *, uintptr_t);
    void (*leave)(struct pi_token *);
  } sampled = {enter_sampled, leave_sampled}, traced = {enter_traced, leave_traced},
    plain[] = {
        [PI_SHAPE_NONE] = {enter_time, leave_time},
        [PI_SHAPE_ONE_RING] = {enter_ring, leave_ring},
        [PI_SHAPE_ONE_PMC] = {enter_pmc, leave_pmc},
        [PI_SHAPE_ANY] = {enter_any, leave_any},
    };
  const struct pair *pair = pi_options.sample     ? &sampled
                            : pi_measuring.traces ? &traced
                                                  : &plain[pi_measuring.shape];
  hooks->leave = pair->leave;
  hooks->enter = pair->enter;
}
