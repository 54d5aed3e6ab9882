#include "runtime/record/graph_probes.h"

#include "runtime/record/graph_call.h"
#include "runtime/record/probe.h"
#include "runtime/record/unwind.h"

PI_INLINE struct pi_token *open_graph(struct pi_thread *thread, const struct pi_site *site,
                                      uintptr_t stack, uint64_t node, enum pi_reader reader) {
  struct pi_callpath *callpath = pi_ready_callpath(thread, site->hash, stack);
  if (PI_UNLIKELY(!callpath || !thread->top->deeper->graph ||
                  (reader == PI_READER_ANY && pi_is_being_copied(thread))) &&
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
  graph->pieces = site->pieces;
  pi_attach_graph(frame, reader);
  frame->weight = 1;
  frame->token.partial_path = PI_NO_PATH;
  uint64_t now[PI_MAX_WIDTH];
  const uint64_t *cost = pi_graph_cost(site->timed_pieces)->pair.outer;
  uint64_t began = pi_read(thread, reader, PI_ANY_MODE, PI_OPENING, cost, now);
  for (enum pi_piece_kind kind = 0; kind < PI_PIECE_KINDS; kind++)
    pi_start_piece(graph, kind, reader, now);
  pi_start(thread, frame, reader, began, now);
  return pi_hand_over(thread, frame);
}

static PI_COLD struct pi_token *enter_slowly(const struct pi_slot *slot, uintptr_t stack,
                                             uint64_t node) {
  const struct pi_site *site = pi_slot_site(slot);
  if (!site)
    return pi_enter_while_off(slot);
  struct pi_thread *thread = pi_claim(stack);
  return thread ? open_graph(thread, site, stack, node, PI_READER_ANY) : pi_count_unmeasured(site);
}

PI_INLINE struct pi_token *enter(struct pi_slot *slot, uintptr_t stack, uint64_t node,
                                 enum pi_reader reader) {
  const struct pi_site *site = pi_slot_site(slot);
  struct pi_thread *thread = pi_self;
  if (PI_UNLIKELY(!site || thread->busy || !pi_try_claim(thread, stack)))
    return enter_slowly(slot, stack, node);
  return open_graph(thread, site, stack, node, reader);
}

/* What a probe inside an open call does. */
enum step {
  START_NODE = PI_NODE,
  END_PATH = PI_PATH,
  LEAVE,
};

/* One reading ends a piece and starts the next, so the bookkeeping lies in the next, which is held
 * back until it is done. */
PI_INLINE void start_piece(struct pi_thread *thread, struct pi_frame *frame,
                           enum pi_piece_kind kind, uint64_t argument, enum pi_reader reader,
                           uint64_t time) {
  struct pi_graph_call *graph = frame->graph;
  const struct pi_graph_cost *cost = pi_graph_cost(graph->site->timed_pieces);
  uint64_t now[PI_MAX_WIDTH];
  now[0] = time;
  pi_read(thread, reader, PI_ANY_MODE, PI_CLOSING_EARLY, cost->before[kind], now);
  if (kind == PI_NODE) {
    pi_end_piece(graph, PI_NODE, pi_figures_of(graph->node), reader, now);
    graph->node = pi_count_piece(thread, graph->site, PI_NODE_KEY + argument);
  } else {
    pi_end_path(thread, frame, argument, reader, now);
  }
  pi_charge(thread, reader, cost->after[kind]);
  pi_hand_over(thread, frame);
}

PI_INLINE void take_step(struct pi_thread *thread, struct pi_frame *frame, enum step step,
                         uint64_t argument, enum pi_reader reader, uint64_t time) {
  if (step != LEAVE) {
    start_piece(thread, frame, (enum pi_piece_kind)step, argument, reader, time);
    return;
  }
  uint64_t now[PI_MAX_MEASURES];
  const uint64_t *cost = pi_graph_cost(frame->graph->site->timed_pieces)->pair.inner;
  now[0] = time;
  uint64_t ended = pi_read(thread, reader, PI_ANY_MODE, PI_CLOSING_EARLY, cost, now);
  pi_detach_graph(thread, frame, PI_ANY_PIECES, argument, reader, now);
  pi_add_items(frame);
  pi_close_after_reading(thread, frame, reader, PI_ANY_MODE, ended, now);
}

static PI_COLD void step_slowly(struct pi_frame *frame, enum step step, uint64_t argument) {
  struct pi_thread *thread = pi_claim_to_close(frame);
  if (!thread)
    return;
  if (!pi_times_pieces(frame)) {
    pi_release(thread);
    return;
  }
  if (step == LEAVE)
    pi_close_above(thread, frame, pi_no_cost);
  else
    pi_close_callees(thread, frame);
  take_step(thread, frame, step, argument, PI_READER_ANY,
            pi_read_early(thread, PI_READER_ANY).time);
}

PI_INLINE void inside(struct pi_token *token, enum step step, uint64_t argument,
                      enum pi_reader reader) {
  struct pi_frame *frame = (struct pi_frame *)token;
  if (token->inert == PI_TOKEN_INERT)
    return;
  pi_wait_for_earlier_work();
  struct pi_thread *thread = pi_self;
  bool is_top = frame == thread->top; /* never on a thread that has banned the timer */
  struct pi_early_reading early = {0};
  if (!PI_UNLIKELY(!is_top))
    early = pi_read_early(thread, reader);
  if (PI_UNLIKELY(!is_top || !pi_times_pieces(frame) || !pi_try_claim(thread, frame->stack)))
    step_slowly(frame, step, argument);
  else
    take_step(thread, frame, step, argument, reader,
              PI_UNLIKELY(pi_is_stale(thread, early, 0)) ? pi_time() : early.time);
}

#define PROBES(name, reader)                                                                       \
  static struct pi_token *enter_##name(struct pi_slot *slot, uintptr_t stack, uint64_t node) {     \
    return enter(slot, stack, node, reader);                                                       \
  }                                                                                                \
  static void node_##name(struct pi_token *token, uint64_t node) {                                 \
    inside(token, START_NODE, node, reader);                                                       \
  }                                                                                                \
  static void path_##name(struct pi_token *token, uint64_t key) {                                  \
    inside(token, END_PATH, key, reader);                                                          \
  }                                                                                                \
  static void leave_##name(struct pi_token *token, uint64_t key) {                                 \
    inside(token, LEAVE, key, reader);                                                             \
  }

PROBES(time, PI_READER_NONE)
PROBES(ring, PI_READER_RING)
PROBES(any, PI_READER_ANY)

#define CHOSEN(probe)                                                                              \
  (pi_measuring.reader == PI_READER_NONE   ? probe##_time                                          \
   : pi_measuring.reader == PI_READER_RING ? probe##_ring                                          \
                                           : probe##_any)

void pi_choose_graph_probes(struct pi_hooks *hooks) {
  hooks->start_node = CHOSEN(node);
  hooks->end_path = CHOSEN(path);
  hooks->leave_graph = CHOSEN(leave);
  hooks->enter_graph = CHOSEN(enter);
}
