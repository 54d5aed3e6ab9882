#include "runtime/probes/walks.h"

#include "runtime/message.h"
#include "runtime/probes/calls.h"
#include "runtime/probes/probe.h"
#include "runtime/probes/tallies.h"

static PI_COLD struct pi_tally *add_tally(struct pi_thread *thread, const struct pi_site *site,
                                          uint64_t key) {
  struct pi_tally *others = pi_full_site_tally(&thread->tallies, site, key);
  if (others)
    return others;
  struct pi_pause pause;
  pi_pause(thread, &pause);
  struct pi_tally *tally = pi_get_tally(&thread->tallies, &thread->arena, site, key);
  pi_resume(thread, &pause);
  return tally;
}

/* Null if memory ran out. */
PI_INLINE struct pi_tally *count_tally(struct pi_thread *thread, const struct pi_site *site,
                                       uint64_t key) {
  struct pi_tally *tally = pi_table_find(&thread->tallies, site, key);
  if (PI_UNLIKELY(!tally) && !(tally = add_tally(thread, site, key)))
    return NULL;
  tally->count++;
  return tally;
}

/* Gives the stretch that ends at `now` to `tally`, and starts the next. */
PI_INLINE void end_stretch(struct pi_walk *walk, enum pi_stretch stretch, struct pi_tally *tally,
                           enum pi_shape shape, const uint64_t *now) {
  for (unsigned i = 0; i < pi_width(shape); i++) {
    struct pi_figure progress = pi_walk_progress(walk, stretch, i, now[i]);
    walk->marks[i][stretch].inclusive += progress.inclusive;
    walk->marks[i][stretch].self += progress.self;
    if (tally) {
      tally->figures[i].inclusive += progress.inclusive;
      tally->figures[i].self += progress.self;
    }
  }
}

PI_INLINE void close_path(struct pi_thread *thread, struct pi_frame *frame, uint64_t key,
                          enum pi_shape shape, const uint64_t *now) {
  if (key == PI_NO_PATH)
    key = frame->token.partial_path;
  frame->token.partial_path = PI_NO_PATH;
  struct pi_tally *tally = key ? count_tally(thread, pi_arc_site(frame->arc), key) : NULL;
  end_stretch(frame->walk, PI_PATH, tally, shape, now);
}

PI_INLINE void settle_callees(struct pi_walk *walk, enum pi_shape shape) {
  for (unsigned i = 0; i < pi_width(shape); i++)
    walk->arc->figures[i].to_self += walk->proxy->figures[i].to_self;
}

PI_INLINE void end_walk(struct pi_thread *thread, struct pi_frame *frame, uint64_t key,
                        enum pi_shape shape, const uint64_t *now) {
  struct pi_walk *walk = frame->walk;
  unsigned walked = pi_arc_site(frame->arc)->walked;
  if (walked & PI_PROFILE_NODE)
    end_stretch(walk, PI_NODE, walk->node, shape, now);
  if (walked & PI_PROFILE_PATH)
    close_path(thread, frame, key, shape, now);
  settle_callees(walk, shape);
  frame->arc = walk->arc;
}

void pi_end_walk(struct pi_thread *thread, struct pi_frame *frame, const uint64_t *now) {
  end_walk(thread, frame, PI_NO_PATH, PI_SHAPE_ANY, now);
}

/* Puts the proxy in place of the frame's arc. */
PI_INLINE void attach_walk(struct pi_frame *frame, enum pi_shape shape) {
  struct pi_walk *walk = frame->walk;
  struct pi_arc *arc = frame->arc, *proxy = walk->proxy;
  walk->arc = arc;
  proxy->entry.key = arc->entry.key;
  proxy->context = arc->context;
  proxy->open_calls = arc->open_calls;
  proxy->activity = arc->activity;
  for (unsigned i = 0; i < pi_width(shape); i++)
    proxy->figures[i].to_self = 0;
  frame->arc = proxy;
  frame->token.inert = PI_TOKEN_SPECIAL;
}

/* Turns marks into progress, or progress back into marks: the sum is the same both ways. */
static void reflect_marks(struct pi_walk *walk, const uint64_t *now) {
  for (unsigned i = 0; i < pi_measuring.width; i++)
    for (enum pi_stretch stretch = 0; stretch < PI_STRETCHES; stretch++)
      walk->marks[i][stretch] = pi_walk_progress(walk, stretch, i, now[i]);
}

void pi_suspend_walk(struct pi_frame *frame, const uint64_t *now) {
  reflect_marks(frame->walk, now);
  settle_callees(frame->walk, PI_SHAPE_ANY);
}

void pi_move_walk(struct pi_thread *thread, struct pi_frame *frame) {
  struct pi_walk *walk = frame->walk;
  attach_walk(frame, PI_SHAPE_ANY);
  if (walk->node)
    walk->node = pi_get_tally(&thread->tallies, &thread->arena, pi_arc_site(frame->arc),
                              walk->node->entry.key);
}

void pi_resume_walk(struct pi_frame *frame, const uint64_t *now) {
  reflect_marks(frame->walk, now);
}

static PI_COLD struct pi_arc *prepare_walk(struct pi_thread *thread, const struct pi_site *site,
                                           uintptr_t stack) {
  struct pi_arc *arc = pi_prepare_call(thread, site, stack);
  struct pi_frame *frame = thread->top->deeper;
  if (!arc || frame->walk)
    return arc;
  struct pi_pause pause;
  pi_pause(thread, &pause);
  size_t walk_size = sizeof *frame->walk + pi_measuring.width * sizeof *frame->walk->marks;
  size_t proxy_size = sizeof *arc + pi_measuring.width * sizeof *arc->figures;
  struct pi_walk *walk = pi_alloc_touched(&thread->arena, walk_size + proxy_size);
  if (walk) {
    walk->proxy = (struct pi_arc *)((char *)walk + walk_size);
    frame->walk = walk;
  } else {
    pi_warn_out_of_memory();
  }
  pi_resume(thread, &pause);
  return walk ? arc : NULL;
}

/* Sampling passes these functions by: their counts come from the probes. */
PI_INLINE struct pi_token *enter_graph(struct pi_slot *slot, uintptr_t stack, uint64_t node,
                                       enum pi_shape shape) {
  const struct pi_site *site = pi_slot_site(slot);
  if (!site)
    return &pi_inert_token;
  struct pi_thread *thread = pi_claim(stack);
  if (PI_UNLIKELY(!thread))
    return pi_count_bare(site);
  struct pi_arc *arc = pi_ready_arc(thread, site->hash, stack);
  if (PI_UNLIKELY(!arc || !thread->top->deeper->walk) &&
      !(arc = prepare_walk(thread, site, stack))) {
    pi_release(thread);
    return pi_count_bare(site);
  }
  arc->calls++;
  struct pi_tally *first =
      site->walked & PI_PROFILE_NODE ? count_tally(thread, site, PI_NODE_KEY + node) : NULL;
  struct pi_frame *frame = pi_push(thread, arc, arc->context_hash, stack);
  attach_walk(frame, shape);
  frame->weight = 1;
  frame->token.partial_path = PI_NO_PATH;
  frame->walk->node = first;
  pi_start(thread, frame, shape, PI_ANY_MODE, pi_walk_cost(site->walked)->pair.outer);
  for (unsigned i = 0; i < pi_width(shape); i++) {
    uint64_t start = frame->start[i];
    frame->walk->marks[i][PI_NODE] = frame->walk->marks[i][PI_PATH] =
        (struct pi_figure){start, start};
  }
  pi_publish(thread, frame);
  pi_release(thread);
  return &frame->token;
}

static PI_COLD struct pi_thread *claim_walk_slowly(struct pi_frame *frame) {
  struct pi_thread *thread = pi_claim_to_close(frame);
  if (!thread)
    return NULL;
  if (!pi_frame_walks(frame)) {
    pi_release(thread);
    return NULL;
  }
  pi_close_callees(thread, frame);
  return thread;
}

/* The thread, claimed, if the token is that of an open walk. */
PI_INLINE struct pi_thread *claim_walk(struct pi_token *token) {
  struct pi_frame *frame = (struct pi_frame *)token;
  struct pi_thread *thread = pi_self;
  if (token->inert == PI_TOKEN_INERT)
    return NULL;
  if (PI_UNLIKELY(frame != thread->top || !pi_frame_walks(frame) ||
                  !pi_try_claim(thread, frame->stack)))
    return claim_walk_slowly(frame);
  return thread;
}

PI_INLINE void step(struct pi_token *token, enum pi_stretch stretch, uint64_t argument,
                    enum pi_shape shape) {
  struct pi_thread *thread = claim_walk(token);
  if (!thread)
    return;
  struct pi_frame *frame = (struct pi_frame *)token;
  const struct pi_site *site = pi_arc_site(frame->arc);
  const struct pi_walk_cost *cost = pi_walk_cost(site->walked);
  uint64_t now[PI_MAX_WIDTH];
  pi_read(thread, shape, PI_ANY_MODE, false, cost->before[stretch], now);
  if (stretch == PI_NODE) {
    end_stretch(frame->walk, PI_NODE, frame->walk->node, shape, now);
    frame->walk->node = count_tally(thread, site, PI_NODE_KEY + argument);
  } else {
    close_path(thread, frame, argument, shape, now);
  }
  pi_charge(thread, shape, cost->after[stretch]);
  pi_release(thread);
}

PI_INLINE void leave_graph(struct pi_token *token, uint64_t key, enum pi_shape shape) {
  struct pi_thread *thread = claim_walk(token);
  if (!thread)
    return;
  struct pi_frame *frame = (struct pi_frame *)token;
  if (PI_UNLIKELY(thread->top != frame))
    pi_close_above(thread, frame, pi_no_cost);
  uint64_t now[PI_MAX_WIDTH];
  const struct pi_walk_cost *cost = pi_walk_cost(pi_arc_site(frame->arc)->walked);
  uint64_t ended = pi_read(thread, shape, PI_ANY_MODE, false, cost->pair.inner, now);
  end_walk(thread, frame, key, shape, now);
  pi_finish(thread, frame, shape, ended, now);
  pi_release(thread);
}

#define PROBES(name, shape)                                                                        \
  static struct pi_token *enter_##name(struct pi_slot *slot, uintptr_t stack, uint64_t node) {     \
    return enter_graph(slot, stack, node, shape);                                                  \
  }                                                                                                \
  static void node_##name(struct pi_token *token, uint64_t node) {                                 \
    step(token, PI_NODE, node, shape);                                                             \
  }                                                                                                \
  static void path_##name(struct pi_token *token, uint64_t key) {                                  \
    step(token, PI_PATH, key, shape);                                                              \
  }                                                                                                \
  static void leave_##name(struct pi_token *token, uint64_t key) {                                 \
    leave_graph(token, key, shape);                                                                \
  }

PROBES(time, PI_SHAPE_NONE)
PROBES(any, PI_SHAPE_ANY)

void pi_choose_walk_probes(struct pi_hooks *hooks) {
  bool time_only = pi_measuring.shape == PI_SHAPE_NONE;
  hooks->start_node = time_only ? node_time : node_any;
  hooks->end_path = time_only ? path_time : path_any;
  hooks->leave_graph = time_only ? leave_time : leave_any;
  hooks->enter_graph = time_only ? enter_time : enter_any;
}
