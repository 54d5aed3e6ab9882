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

/* At readings that have been made. */
static __attribute__((noinline)) void
close_any_call(struct pi_thread *thread, struct pi_frame *frame, uint64_t ended, uint64_t *now) {
  if (pi_times_pieces(frame))
    pi_detach_graph(thread, frame, PI_HAS_VALUE, PI_NO_PATH, PI_READER_ANY, now);
  pi_add_items(frame);
  pi_close_after_reading(thread, frame, PI_READER_ANY, PI_ANY_MODE, ended, now);
}

static __attribute__((noinline)) void close_by_any_reader(struct pi_thread *thread,
                                                          struct pi_frame *frame) {
  uint64_t now[PI_MAX_MEASURES];
  uint64_t ended = pi_read(thread, PI_READER_ANY, PI_ANY_MODE, PI_CLOSING_AFTER_FENCE,
                           cost_of(pi_times_pieces(frame))->inner, now);
  close_any_call(thread, frame, ended, now);
}

static PI_COLD void close_rare_call(struct pi_thread *thread, struct pi_frame *frame,
                                    uint64_t ended, uint64_t time, uint64_t count) {
  uint64_t now[PI_MAX_MEASURES] = {time, count};
  close_any_call(thread, frame, ended, now);
}

/* What pi_detach_graph does for a call with no waits. False if its value or its duration is new. */
PI_INLINE bool try_adding_to_value(struct pi_thread *thread, struct pi_frame *frame,
                                   enum pi_reader reader, const uint64_t *now) {
  struct pi_graph_call *graph = frame->graph;
  struct pi_value *value = pi_table_find(&thread->values, graph->site, frame->token.value);
  uint64_t duration = pi_duration(now[0] - frame->start[0]);
  if (PI_UNLIKELY(!value || !pi_is_ordinary(&value->durations, duration)))
    return false;
  value->calls++;
  value->items += frame->token.items;
  PI_EACH_MEASURE(i, reader) {
    uint64_t elapsed = pi_opaque(now[i] - frame->start[i]);
    value->figures[i].inclusive += elapsed;
    value->figures[i].self += pi_opaque(elapsed + PI_TO_SELF(graph->callees, i));
  }
  pi_durations_count(&value->durations, duration, 1);
  pi_settle_callees(graph, reader);
  frame->callpath = graph->callpath;
  frame->token.inert = 0;
  return true;
}

PI_INLINE void close_call(struct pi_thread *thread, struct pi_frame *frame, bool has_value,
                          enum pi_reader reader, enum pi_mode mode, uint64_t time) {
  uint64_t now[PI_MAX_MEASURES];
  now[0] = time;
  now[1] = 0;
  if (!pi_try_reading(thread, reader, PI_CLOSING_EARLY, now)) {
    close_by_any_reader(thread, frame);
    return;
  }
  uint64_t ended = pi_discount(thread, reader, mode, cost_of(has_value)->inner, now);
  if (has_value && !try_adding_to_value(thread, frame, reader, now)) {
    close_rare_call(thread, frame, ended, now[0], now[1]);
    return;
  }
  pi_add_items(frame);
  pi_close(thread, frame, reader, mode, ended, now);
}

PI_INLINE void leave(struct pi_token *token, enum pi_reader reader, enum pi_mode mode) {
  struct pi_frame *frame = (struct pi_frame *)token;
  if (token->inert == PI_TOKEN_INERT)
    return;
  pi_wait_for_earlier_work();
  struct pi_thread *thread = pi_self;
  bool is_top = frame == thread->top; /* never on a thread that has banned the timer */
  struct pi_early_reading early = {0};
  if (reader != PI_READER_ANY && !PI_UNLIKELY(!is_top))
    early = pi_read_early(thread, reader);
  if (PI_UNLIKELY(!is_top || !pi_try_claim(thread, frame->stack)))
    pi_leave_slowly(frame, cost_of(pi_times_pieces(frame))->inner);
  else if (reader == PI_READER_ANY ||
           PI_UNLIKELY((token->inert & PI_TOKEN_SPECIAL) | pi_is_stale(thread, early, 0)))
    close_by_any_reader(thread, frame);
  else if (token->inert)
    close_call(thread, frame, true, reader, mode, early.time);
  else
    close_call(thread, frame, false, reader, mode, early.time);
}

#define PROBES(name, reader)                                                                       \
  static struct pi_token *enter_##name(struct pi_slot *slot, uintptr_t stack) {                    \
    return enter(slot, stack, reader);                                                             \
  }                                                                                                \
  static void leave_##name(struct pi_token *token) {                                               \
    leave(token, reader, PI_PLAIN);                                                                \
  }                                                                                                \
  static void leave_traced_##name(struct pi_token *token) {                                        \
    leave(token, reader, PI_TRACED);                                                               \
  }
#define CHOICE(name)                                                                               \
  { enter_##name, leave_##name, leave_traced_##name }

PROBES(time, PI_READER_NONE)
PROBES(ring, PI_READER_RING)
PROBES(pmc, PI_READER_PMC)
PROBES(any, PI_READER_ANY)

void pi_choose_valued_probes(struct pi_hooks *hooks) {
  static const struct choice {
    struct pi_token *(*enter)(struct pi_slot *, uintptr_t);
    void (*leave)(struct pi_token *), (*leave_traced)(struct pi_token *);
  } choices[] = {[PI_READER_NONE] = CHOICE(time),
                 [PI_READER_RING] = CHOICE(ring),
                 [PI_READER_PMC] = CHOICE(pmc),
                 [PI_READER_ANY] = CHOICE(any)};
  /* Only a reading by any reader takes off the calls that sampling skipped. */
  const struct choice *choice = &choices[pi_options.sample ? PI_READER_ANY : pi_measuring.reader];
  hooks->leave_valued = pi_measuring.traces ? choice->leave_traced : choice->leave;
  hooks->enter_valued = choice->enter;
}
