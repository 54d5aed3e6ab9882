#include "runtime/record/valued_probes.h"

#include "runtime/record/graph_call.h"
#include "runtime/record/probe.h"
#include "runtime/record/unwind.h"

/* A call with a value is a graph call whose one piece is all of it. That gives it self figures of
 * its own, in recursion and on fibers too. Rare cases leave by tail calls, as in calls.c. */

PI_INLINE const struct pi_pair_cost *cost_of(bool has_value) {
  return &pi_measuring.costs.valued[has_value];
}

PI_INLINE struct pi_token *start(struct pi_thread *thread, struct pi_frame *frame, bool has_value,
                                 enum pi_reader reader, uint64_t began, const uint64_t *now) {
  if (has_value)
    pi_start_piece(frame->graph, PI_WHOLE_CALL, reader, now);
  pi_start(thread, frame, reader, began, now);
  return pi_hand_over(thread, frame);
}

static __attribute__((noinline)) struct pi_token *
start_by_any_reader(struct pi_thread *thread, struct pi_frame *frame, bool has_value) {
  uint64_t now[PI_MAX_WIDTH];
  uint64_t began =
      pi_read(thread, PI_READER_ANY, PI_ANY_MODE, PI_OPENING, cost_of(has_value)->outer, now);
  return start(thread, frame, has_value, PI_READER_ANY, began, now);
}

PI_INLINE struct pi_token *open_call(struct pi_thread *thread, struct pi_callpath *callpath,
                                     uintptr_t stack, bool has_value, enum pi_reader reader) {
  callpath->calls++;
  struct pi_frame *frame = pi_push(thread, callpath, callpath->callee_hash, stack);
  frame->weight = 1;
  if (has_value) {
    frame->graph->site = pi_callpath_site(callpath);
    frame->graph->node = NULL;
    frame->graph->pieces = PI_HAS_VALUE;
    pi_attach_graph(frame, reader);
  }
  uint64_t now[PI_MAX_WIDTH];
  if (reader == PI_READER_ANY || !pi_try_reading(thread, reader, PI_OPENING, now))
    return start_by_any_reader(thread, frame, has_value);
  uint64_t began = pi_discount(thread, reader, PI_PLAIN, cost_of(has_value)->outer, now);
  return start(thread, frame, has_value, reader, began, now);
}

static PI_COLD struct pi_token *open_slowly(struct pi_thread *thread, const struct pi_site *site,
                                            uintptr_t stack) {
  struct pi_callpath *callpath = pi_prepare_call(thread, site, stack);
  if (callpath)
    return open_call(thread, callpath, stack, site->pieces, PI_READER_ANY);
  pi_release(thread);
  return pi_count_unmeasured(site);
}

static PI_COLD struct pi_token *enter_slowly(const struct pi_slot *slot, uintptr_t stack) {
  const struct pi_site *site = pi_slot_site(slot);
  if (!site)
    return pi_enter_while_off(slot);
  struct pi_thread *thread = pi_claim(stack);
  return thread ? open_slowly(thread, site, stack) : pi_count_unmeasured(site);
}

PI_INLINE struct pi_token *enter(struct pi_slot *slot, uintptr_t stack, enum pi_reader reader) {
  uint64_t site_hash = __atomic_load_n(&slot->hash, __ATOMIC_ACQUIRE);
  struct pi_thread *thread = pi_self;
  if (PI_UNLIKELY(!site_hash || thread->busy || !pi_try_claim(thread, stack)))
    return enter_slowly(slot, stack);
  const struct pi_site *site = slot->record;
  struct pi_callpath *callpath = pi_ready_callpath(thread, site_hash, stack);
  if (PI_UNLIKELY(!callpath || (site->pieces && !thread->top->deeper->graph)))
    return open_slowly(thread, site, stack);
  return site->pieces ? open_call(thread, callpath, stack, true, reader)
                      : open_call(thread, callpath, stack, false, reader);
}

PI_INLINE void close_call(struct pi_thread *thread, struct pi_frame *frame, bool has_value,
                          enum pi_reader reader) {
  uint64_t now[PI_MAX_MEASURES], ended;
  const uint64_t *cost = cost_of(has_value)->inner;
  if (reader == PI_READER_ANY) {
    ended = pi_read(thread, reader, PI_ANY_MODE, PI_CLOSING_AFTER_FENCE, cost, now);
  } else if (pi_try_reading(thread, reader, PI_CLOSING_AFTER_FENCE, now)) {
    ended = pi_discount(thread, reader, PI_PLAIN, cost, now);
  } else {
    pi_close_above(thread, frame->caller, cost);
    pi_release(thread);
    return;
  }
  if (has_value)
    pi_detach_graph(thread, frame, PI_HAS_VALUE, PI_NO_PATH, reader, now);
  pi_add_items(frame);
  pi_close_after_reading(thread, frame, reader, PI_ANY_MODE, ended, now);
}

PI_INLINE void leave(struct pi_token *token, enum pi_reader reader) {
  struct pi_frame *frame = (struct pi_frame *)token;
  if (token->inert == PI_TOKEN_INERT)
    return;
  pi_wait_for_earlier_work();
  struct pi_thread *thread = pi_self;
  if (PI_UNLIKELY(frame != thread->top || !pi_try_claim(thread, frame->stack)))
    pi_leave_slowly(frame, cost_of(pi_times_pieces(frame))->inner);
  else if (pi_times_pieces(frame))
    close_call(thread, frame, true, reader);
  else
    close_call(thread, frame, false, reader);
}

#define PROBES(name, reader)                                                                       \
  static struct pi_token *enter_##name(struct pi_slot *slot, uintptr_t stack) {                    \
    return enter(slot, stack, reader);                                                             \
  }                                                                                                \
  static void leave_##name(struct pi_token *token) {                                               \
    leave(token, reader);                                                                          \
  }

PROBES(time, PI_READER_NONE)
PROBES(ring, PI_READER_RING)
PROBES(pmc, PI_READER_PMC)
PROBES(any, PI_READER_ANY)

void pi_choose_valued_probes(struct pi_hooks *hooks) {
  static const struct pair {
    struct pi_token *(*enter)(struct pi_slot *, uintptr_t);
    void (*leave)(struct pi_token *);
  } pairs[] = {
      [PI_READER_NONE] = {enter_time, leave_time},
      [PI_READER_RING] = {enter_ring, leave_ring},
      [PI_READER_PMC] = {enter_pmc, leave_pmc},
      [PI_READER_ANY] = {enter_any, leave_any},
  };
  /* Only a reading by any reader takes off the calls that sampling skipped. */
  const struct pair *pair = &pairs[pi_options.sample ? PI_READER_ANY : pi_measuring.reader];
  hooks->leave_valued = pair->leave;
  hooks->enter_valued = pair->enter;
}
