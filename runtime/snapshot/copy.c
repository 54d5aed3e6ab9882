#include "runtime/snapshot/copy.h"

#include "runtime/record/graph_call.h"
#include "runtime/record/sample.h"

#include <string.h>

struct copier {
  struct pi_thread_copy *copy;
  struct pi_cut *cut;
  struct pi_arena *arena;
  /* For the open calls. */
  bool ending;
  uint64_t real_time;
  uint64_t waits[PI_WAITS];         /* that the next frame has not been given yet */
  uint64_t callee[PI_MAX_MEASURES]; /* what the frame above the next has cost it so far */
};

static struct pi_sums *piece_sums(struct pi_table *rows, struct pi_arena *arena, const void *site,
                                  uint64_t key) {
  struct pi_piece_row *row = pi_table_get(rows, arena, site, key, sizeof *row);
  return &row->sums;
}

static void copy_piece(struct pi_table *rows, struct pi_arena *arena, const struct pi_piece *piece,
                       uint32_t lost_terms) {
  const struct pi_site *site = piece->entry.owner;
  if (piece->entry.key == PI_DISTINCT_PATHS_KEY)
    return;
  struct pi_sums *sums = piece_sums(rows, arena, site, piece->entry.key);
  sums->calls += piece->count;
  sums->lost_terms |= lost_terms;
  for (unsigned i = 0; site->timed_pieces && i < pi_measure_count(); i++)
    pi_sums_add_figure(sums, arena, i, piece->figures[i]);
}

void pi_copy_pieces(struct pi_table *rows, struct pi_arena *arena, const struct pi_table *pieces) {
  PI_FOR_EACH(const struct pi_piece, piece, pieces) {
    copy_piece(rows, arena, piece, 0);
  }
}

void pi_count_unmeasured_calls(struct pi_table *rows, struct pi_arena *arena,
                               const struct pi_site *site, uint64_t calls) {
  if (!calls || site->off)
    return;
  struct pi_unmeasured *row = pi_table_get(rows, arena, site, 0, sizeof *row);
  row->calls += calls;
}

static void copy_callpath(struct copier *copier, const struct pi_callpath *original,
                          const struct pi_callpath *callpath) {
  struct pi_callpath_copy *to = &copier->copy->callpaths[callpath->index];
  to->callpath = original;
  to->sums.calls = callpath->calls;
  to->sums.lost_terms = copier->cut->lost_terms;
  if (callpath->sample)
    to->sample = pi_arena_copy(copier->arena, callpath->sample, pi_sample_size());
  for (unsigned i = 0; i < pi_measure_count(); i++) {
    uint64_t inclusive = PI_INCLUSIVE_TOTAL(callpath, i);
    pi_sums_add_figure(&to->sums, copier->arena, i,
                       (struct pi_figure){inclusive, inclusive + PI_TO_SELF(callpath, i)});
  }
}

static void copy_tables(struct copier *copier) {
  struct pi_thread_copy *copy = copier->copy;
  struct pi_cut *cut = copier->cut;
  const struct pi_callpath *newest = (const struct pi_callpath *)cut->newest[PI_CALLPATH_ENTRY];
  copy->callpath_count = newest ? newest->index + 1 : 0;
  copy->callpaths = PI_NEW(copier->arena, struct pi_callpath_copy, copy->callpath_count);
  for (enum pi_entry_kind kind = 0; kind < PI_ENTRY_KINDS; kind++) {
    for (struct pi_entry *entry = cut->newest[kind]; entry; entry = entry->older) {
      void *then = pi_as_cut(cut, kind, entry);
      if (kind == PI_CALLPATH_ENTRY)
        copy_callpath(copier, (const struct pi_callpath *)entry, then);
      else if (kind == PI_SITE_ENTRY)
        pi_copy_site(&copy->by_site, copier->arena, then);
      else if (kind == PI_PIECE_ENTRY)
        copy_piece(&copy->pieces, copier->arena, then, cut->lost_terms);
      else
        pi_copy_value(&copy->by_site, copier->arena, then, cut->lost_terms);
    }
  }
}

/* Timed pieces go with the times, as those of any unmeasured call. */
static void copy_counts_alone(struct copier *copier) {
  struct pi_cut *cut = copier->cut;
  for (struct pi_entry *entry = cut->newest[PI_CALLPATH_ENTRY]; entry; entry = entry->older) {
    const struct pi_callpath *callpath = pi_as_cut(cut, PI_CALLPATH_ENTRY, entry);
    pi_count_unmeasured_calls(&copier->copy->unmeasured, copier->arena, pi_callpath_site(callpath),
                              callpath->calls);
  }
  for (struct pi_entry *entry = cut->newest[PI_PIECE_ENTRY]; entry; entry = entry->older)
    if (!((const struct pi_site *)entry->owner)->timed_pieces)
      copy_piece(&copier->copy->pieces, copier->arena, pi_as_cut(cut, PI_PIECE_ENTRY, entry), 0);
}

static void add_to(struct copier *copier, const struct pi_callpath *callpath, enum pi_side side,
                   unsigned measure, uint64_t amount) {
  struct pi_callpath_copy *to = pi_copy_of(copier->copy, callpath);
  if (to)
    pi_sums_add_to(&to->sums, copier->arena, side, PI_VALUE, measure, (int64_t)amount);
}

static void close_piece(struct copier *copier, const struct pi_graph_call *graph,
                        enum pi_piece_kind kind, struct pi_sums *sums) {
  sums->calls += kind == PI_PATH; /* a node is counted as it starts */
  sums->lost_terms |= copier->copy->lost_terms;
  for (unsigned i = 0, width = pi_measuring.width; i < pi_measure_count(); i++) {
    struct pi_figure figure = i < width ? pi_piece_progress(graph, kind, i, copier->cut->now[i])
                                        : graph->waits[kind][i - width];
    if (i >= width)
      pi_add_figure(&figure,
                    (struct pi_figure){copier->waits[i - width], copier->waits[i - width]});
    figure.self -= copier->callee[i];
    pi_sums_add_figure(sums, copier->arena, i, figure);
  }
}

static void close_pieces(struct copier *copier, const struct pi_frame *frame) {
  const struct pi_graph_call *graph = frame->graph;
  const struct pi_piece *node = graph->node;
  struct pi_table *rows = &copier->copy->pieces;
  uint64_t key = pi_token_word(&frame->token.partial_path);
  if (node)
    close_piece(copier, graph, PI_NODE,
                piece_sums(rows, copier->arena, graph->site, node->entry.key));
  if (graph->pieces & PI_PROFILE_PATH && key != PI_NO_PATH)
    close_piece(copier, graph, PI_PATH, piece_sums(rows, copier->arena, graph->site, key));
  if (graph->pieces & PI_HAS_VALUE && copier->ending)
    close_piece(
        copier, graph, PI_WHOLE_CALL,
        pi_copy_open_value(&copier->copy->by_site, copier->arena, frame, copier->cut->now[0]));
  for (unsigned i = 0; i < pi_measuring.width; i++)
    add_to(copier, graph->callpath, PI_SELF, i, PI_TO_SELF(graph->callees, i));
}

static void close_call(struct copier *copier, const struct pi_frame *frame, bool outermost) {
  const struct pi_callpath *callpath = pi_frame_callpath(frame);
  struct pi_callpath_copy *to = pi_copy_of(copier->copy, callpath);
  if (to)
    to->sums.lost_terms |= copier->copy->lost_terms;
  uint64_t elapsed[PI_MAX_MEASURES] = {0}, preemption[PI_MAX_MEASURES];
  for (unsigned i = 0, width = pi_measuring.width; i < pi_measure_count(); i++)
    elapsed[i] = i < width ? copier->cut->now[i] - frame->start[i]
                           : (copier->waits[i - width] += frame->waits[i - width]);
  const struct pi_frame *measured_caller = pi_sample_split(frame, elapsed, preemption);
  for (unsigned i = 0; i < pi_measure_count(); i++) {
    uint64_t weighted = elapsed[i] * frame->weight;
    uint64_t amount = copier->callee[i] = weighted + preemption[i];
    add_to(copier, callpath, PI_INCLUSIVE, i, outermost ? amount : 0);
    add_to(copier, callpath, PI_SELF, i, amount);
    add_to(copier, pi_frame_callpath(frame->caller), PI_SELF, i, -weighted);
    add_to(copier, pi_frame_callpath(measured_caller), PI_SELF, i, -preemption[i]);
    elapsed[i] += pi_carried(frame)[i] + (frame->weight == 1 ? preemption[i] : 0);
  }
  if (frame->weight && copier->ending)
    pi_copy_open_call(&copier->copy->by_site, copier->arena, frame, elapsed);
  pi_describe_call(pi_open_call(copier->copy, copier->copy->open_call_count++), frame,
                   pi_measure_count(), copier->real_time, elapsed);
}

/* Owner: the function. */
struct open_function {
  struct pi_entry entry;
  uint64_t calls;
};

static uint64_t *open_calls_of(struct copier *copier, struct pi_table *open,
                               const struct pi_frame *frame) {
  struct open_function *function = pi_table_get(
      open, copier->arena, pi_callpath_site(frame->callpath)->function, 0, sizeof *function);
  return &function->calls;
}

static void close_open_calls(struct copier *copier, const struct pi_frame *top) {
  struct pi_table open = PI_EMPTY_TABLE;
  copier->copy->open_calls = pi_arena_alloc(copier->arena, top->depth * pi_traced_call_size());
  for (const struct pi_frame *frame = top; frame->depth; frame = frame->caller)
    ++*open_calls_of(copier, &open, frame);
  for (const struct pi_frame *frame = top; frame->depth; frame = frame->caller) {
    if (pi_times_pieces(frame))
      close_pieces(copier, frame);
    close_call(copier, frame, --*open_calls_of(copier, &open, frame) == 0);
  }
}

/* Under PAPIINSTR_RAW the overhead lacks the probes themselves. */
static uint64_t probe_time(const struct pi_thread_copy *copy, uint64_t time) {
  const struct pi_pair_cost *cost = &pi_measuring.call_cost;
  for (size_t i = 0; pi_options.raw && i < copy->callpath_count; i++)
    time += copy->callpaths[i].sums.calls * (cost->inner[0] + cost->outer[0]);
  return time;
}

struct pi_thread_copy *pi_copy_thread(struct pi_cut *cut, struct pi_arena *arena, bool ending) {
  struct pi_thread_copy *copy = PI_NEW(arena, struct pi_thread_copy, 1);
  *copy = (struct pi_thread_copy){.thread = cut->saving.thread,
                                  .pieces = PI_EMPTY_TABLE,
                                  .unmeasured = PI_EMPTY_TABLE,
                                  .by_site = PI_NO_SITE_COPIES,
                                  .lost_terms = cut->lost_terms | cut->unread_terms,
                                  .overhead_wait_ns = cut->overhead_wait_ns,
                                  .switched_off_calls = cut->switched_off_calls};
  struct copier copier = {copy, cut, arena, ending, .real_time = cut->now[0] + cut->overhead};
  memcpy(copier.waits, cut->waits, sizeof copier.waits);
  if (cut->is_abandoned) {
    copy_counts_alone(&copier);
  } else {
    copy_tables(&copier);
    if (cut->top && cut->top->depth)
      close_open_calls(&copier, cut->top);
  }
  copy->probe_time = probe_time(copy, cut->overhead);
  return copy;
}
