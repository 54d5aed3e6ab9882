/* The node and the path that an open call is in, and the figures that they and its value get. */
#ifndef PAPIINSTR_RUNTIME_RECORD_GRAPH_CALL_H
#define PAPIINSTR_RUNTIME_RECORD_GRAPH_CALL_H

#include "runtime/record/pieces.h"
#include "runtime/record/reading.h"
#include "runtime/record/values.h"

#define PI_ANY_PIECES (~0U)

/* Both give null if memory ran out. The first also serves a thread that is being copied. */
struct pi_piece *pi_add_piece(struct pi_thread *thread, const struct pi_site *site, uint64_t key);

PI_INLINE struct pi_piece *pi_count_piece(struct pi_thread *thread, const struct pi_site *site,
                                          uint64_t key) {
  struct pi_piece *piece = pi_table_find(&thread->pieces, site, key);
  if (PI_UNLIKELY(!piece || pi_is_being_copied(thread)) &&
      !(piece = pi_add_piece(thread, site, key)))
    return NULL;
  piece->count++;
  return piece;
}

/* What the call's node or path has cost in one measure, given the thread's reading of it. */
PI_INLINE struct pi_figure pi_piece_progress(const struct pi_graph_call *graph,
                                             enum pi_piece_kind kind, unsigned measure,
                                             uint64_t now) {
  const struct pi_figure *mark = &graph->marks[measure][kind];
  return (struct pi_figure){now - mark->inclusive,
                            now + PI_TO_SELF(graph->callees, measure) - mark->self};
}

PI_INLINE void pi_add_figure(struct pi_figure *sum, struct pi_figure figure) {
  sum->inclusive += figure.inclusive;
  sum->self += figure.self;
}

void pi_end_piece_waits(struct pi_figure *waits, struct pi_figure *figures);

PI_INLINE struct pi_figure *pi_figures_of(struct pi_piece *piece) {
  return piece ? piece->figures : NULL;
}

/* Adds what the piece has cost until `now` to `figures`, which may be null, and starts the next. */
PI_INLINE void pi_end_piece(struct pi_graph_call *graph, enum pi_piece_kind kind,
                            struct pi_figure *figures, enum pi_reader reader, const uint64_t *now) {
  PI_EACH_MEASURE(i, reader) {
    struct pi_figure progress = pi_piece_progress(graph, kind, i, now[i]);
    pi_add_figure(&graph->marks[i][kind], progress);
    if (figures)
      pi_add_figure(&figures[i], progress);
  }
  if (PI_UNLIKELY(graph->waits[kind][PI_OFF_CPU].inclusive))
    pi_end_piece_waits(graph->waits[kind], figures);
}

PI_INLINE void pi_end_path(struct pi_thread *thread, struct pi_frame *frame, uint64_t key,
                           enum pi_reader reader, const uint64_t *now) {
  if (key == PI_NO_PATH)
    key = frame->token.partial_path;
  frame->token.partial_path = PI_NO_PATH;
  struct pi_piece *piece = key ? pi_count_piece(thread, frame->graph->site, key) : NULL;
  pi_end_piece(frame->graph, PI_PATH, pi_figures_of(piece), reader, now);
}

PI_INLINE void pi_end_whole_call(struct pi_thread *thread, struct pi_frame *frame,
                                 enum pi_reader reader, const uint64_t *now) {
  struct pi_graph_call *graph = frame->graph;
  struct pi_value *value = pi_count_value(thread, graph->site, &frame->token);
  uint64_t duration = pi_duration(now[0] - graph->marks[0][PI_WHOLE_CALL].inclusive);
  pi_end_piece(graph, PI_WHOLE_CALL, value ? value->figures : NULL, reader, now);
  if (value && PI_UNLIKELY(!pi_is_ordinary(&value->durations, duration)))
    pi_add_any_duration(thread, &value->durations, duration, 1);
  else if (value)
    pi_durations_count(&value->durations, duration, 1);
}

PI_INLINE void pi_start_piece(struct pi_graph_call *graph, enum pi_piece_kind kind,
                              enum pi_reader reader, const uint64_t *now) {
  PI_EACH_MEASURE(i, reader) {
    graph->marks[i][kind] = (struct pi_figure){now[i], now[i]};
  }
}

/* Puts the stand-in in place of the frame's call path. */
PI_INLINE void pi_attach_graph(struct pi_frame *frame, enum pi_reader reader) {
  struct pi_callpath *callpath = frame->callpath, *callees = frame->graph->callees;
  frame->graph->callpath = callpath;
  callees->entry.key = callpath->entry.key;
  callees->folded_into = callpath->folded_into;
  callees->open_calls = callpath->open_calls;
  PI_EACH_MEASURE(i, reader) {
    PI_TO_SELF(callees, i) = 0;
  }
  frame->callpath = callees;
  frame->token.inert |= PI_TOKEN_GRAPH;
}

PI_INLINE void pi_settle_callees(struct pi_graph_call *graph, enum pi_reader reader) {
  PI_EACH_MEASURE(i, reader) {
    PI_TO_SELF(graph->callpath, i) += PI_TO_SELF(graph->callees, i);
  }
}

/* Ends the frame's pieces, and gives it its own call path back. `possible` has at least their bits.
 */
PI_INLINE void pi_detach_graph(struct pi_thread *thread, struct pi_frame *frame, unsigned possible,
                               uint64_t key, enum pi_reader reader, const uint64_t *now) {
  struct pi_graph_call *graph = frame->graph;
  unsigned pieces = graph->pieces & possible;
  if (pieces & PI_PROFILE_NODE)
    pi_end_piece(graph, PI_NODE, pi_figures_of(graph->node), reader, now);
  if (pieces & PI_PROFILE_PATH)
    pi_end_path(thread, frame, key, reader, now);
  if (pieces & PI_HAS_VALUE)
    pi_end_whole_call(thread, frame, reader, now);
  pi_settle_callees(graph, reader);
  frame->callpath = graph->callpath;
  frame->token.inert &= ~(uint64_t)PI_TOKEN_GRAPH;
}

/* Gives the frame its `graph`. False if memory ran out. */
bool pi_make_graph_call(struct pi_thread *thread, struct pi_frame *frame);

/* Turns marks into progress, as they are kept while their fiber is suspended, or progress back into
 * marks: the sum is the same both ways. */
void pi_reflect_marks(struct pi_graph_call *graph, const uint64_t *now);

#endif
