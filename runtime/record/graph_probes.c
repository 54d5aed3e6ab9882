#include "runtime/record/graph_probes.h"

#include "runtime/record/graph_call.h"
#include "runtime/record/probe.h"
#include "runtime/record/unwind.h"

static PI_COLD struct pi_token *enter_while_off(const struct pi_site *site) {
  struct pi_thread *thread = site && site->filtered ? pi_thread_get() : NULL;
  if (thread)
    pi_count_switched_off(thread);
  return &pi_inert_token;
}

/* Sampling passes these functions by: their counts come from the probes. */
PI_INLINE struct pi_token *enter_graph(struct pi_slot *slot, uintptr_t stack, uint64_t node,
                                       enum pi_reader reader) {
  const struct pi_site *site = pi_slot_site(slot);
  if (!site)
    return enter_while_off(slot->record);
  struct pi_thread *thread = pi_claim(stack);
  if (PI_UNLIKELY(!thread))
    return pi_count_unmeasured(site);
  struct pi_callpath *callpath = pi_ready_callpath(thread, site->hash, stack);
  if (PI_UNLIKELY(!callpath || !thread->top->deeper->graph) &&
      !(callpath = pi_prepare_call(thread, site, stack))) {
    pi_release(thread);
    return pi_count_unmeasured(site);
  }
  callpath->calls++;
  struct pi_piece *first = site->timed_pieces & PI_PROFILE_NODE
                               ? pi_count_piece(thread, site, PI_NODE_KEY + node)
                               : NULL;
  struct pi_frame *frame = pi_push(thread, callpath, callpath->callee_hash, stack);
  struct pi_graph_call *graph = frame->graph;
  graph->site = site;
  graph->node = first;
  pi_attach_graph(frame, reader);
  frame->weight = 1;
  frame->token.partial_path = PI_NO_PATH;
  uint64_t now[PI_MAX_WIDTH];
  const uint64_t *cost = pi_graph_cost(site->timed_pieces)->pair.outer;
  uint64_t began = pi_read(thread, reader, PI_ANY_MODE, PI_OPENING, cost, now);
  PI_EACH_MEASURE(i, reader) {
    graph->marks[i][PI_NODE] = graph->marks[i][PI_PATH] = (struct pi_figure){now[i], now[i]};
  }
  pi_start(thread, frame, reader, PI_ANY_MODE, began, now);
  return pi_hand_over(thread, frame);
}

static PI_COLD struct pi_thread *claim_graph_slowly(struct pi_frame *frame) {
  struct pi_thread *thread = pi_claim_to_close(frame);
  if (!thread)
    return NULL;
  if (!pi_times_pieces(frame)) {
    pi_release(thread);
    return NULL;
  }
  pi_close_callees(thread, frame);
  return thread;
}

/* The thread, claimed, if the token is that of an open call with timed pieces. */
PI_INLINE struct pi_thread *claim_graph(struct pi_token *token) {
  struct pi_frame *frame = (struct pi_frame *)token;
  if (token->inert == PI_TOKEN_INERT)
    return NULL;
  pi_wait_for_earlier_work();
  struct pi_thread *thread = pi_self;
  if (PI_UNLIKELY(frame != thread->top || !pi_times_pieces(frame) ||
                  !pi_try_claim(thread, frame->stack)))
    return claim_graph_slowly(frame);
  return thread;
}

/* One reading ends a piece and starts the next, so the bookkeeping lies in the next, which is held
 * back until it is done. */
PI_INLINE void step(struct pi_token *token, enum pi_piece_kind kind, uint64_t argument,
                    enum pi_reader reader) {
  struct pi_thread *thread = claim_graph(token);
  if (!thread)
    return;
  struct pi_frame *frame = (struct pi_frame *)token;
  struct pi_graph_call *graph = frame->graph;
  const struct pi_graph_cost *cost = pi_graph_cost(graph->site->timed_pieces);
  uint64_t now[PI_MAX_WIDTH];
  pi_read(thread, reader, PI_ANY_MODE, PI_CLOSING_AFTER_FENCE, cost->before[kind], now);
  if (kind == PI_NODE) {
    pi_end_piece(graph, PI_NODE, graph->node, reader, now);
    graph->node = pi_count_piece(thread, graph->site, PI_NODE_KEY + argument);
  } else {
    pi_end_path(thread, frame, argument, reader, now);
  }
  pi_charge(thread, reader, cost->after[kind]);
  pi_hand_over(thread, frame);
}

PI_INLINE void leave_graph(struct pi_token *token, uint64_t key, enum pi_reader reader) {
  struct pi_thread *thread = claim_graph(token);
  if (!thread)
    return;
  struct pi_frame *frame = (struct pi_frame *)token;
  if (PI_UNLIKELY(thread->top != frame))
    pi_close_above(thread, frame, pi_no_cost);
  uint64_t now[PI_MAX_MEASURES];
  const struct pi_graph_cost *cost = pi_graph_cost(frame->graph->site->timed_pieces);
  uint64_t ended =
      pi_read(thread, reader, PI_ANY_MODE, PI_CLOSING_AFTER_FENCE, cost->pair.inner, now);
  pi_detach_graph(thread, frame, key, reader, now);
  pi_close_after_reading(thread, frame, reader, PI_ANY_MODE, ended, now);
}

#define PROBES(name, reader)                                                                       \
  static struct pi_token *enter_##name(struct pi_slot *slot, uintptr_t stack, uint64_t node) {     \
    return enter_graph(slot, stack, node, reader);                                                 \
  }                                                                                                \
  static void node_##name(struct pi_token *token, uint64_t node) {                                 \
    step(token, PI_NODE, node, reader);                                                            \
  }                                                                                                \
  static void path_##name(struct pi_token *token, uint64_t key) {                                  \
    step(token, PI_PATH, key, reader);                                                             \
  }                                                                                                \
  static void leave_##name(struct pi_token *token, uint64_t key) {                                 \
    leave_graph(token, key, reader);                                                               \
  }

PROBES(time, PI_READER_NONE)
PROBES(any, PI_READER_ANY)

void pi_choose_graph_probes(struct pi_hooks *hooks) {
  bool time_only = pi_measuring.reader == PI_READER_NONE;
  hooks->start_node = time_only ? node_time : node_any;
  hooks->end_path = time_only ? path_time : path_any;
  hooks->leave_graph = time_only ? leave_time : leave_any;
  hooks->enter_graph = time_only ? enter_time : enter_any;
}
