#include "runtime/record/graph_call.h"

PI_COLD struct pi_piece *pi_add_piece(struct pi_thread *thread, const struct pi_site *site,
                                      uint64_t key) {
  struct pi_piece *others = pi_full_site_piece(&thread->pieces, site, key);
  if (others && !pi_is_being_copied(thread))
    return others;
  struct pi_overhead overhead;
  pi_overhead_begin(thread, &overhead);
  struct pi_piece *piece = pi_get_piece(&thread->pieces, &thread->arena, site, key);
  pi_save_before_change(thread, PI_PIECE_ENTRY, piece);
  pi_overhead_end(thread, &overhead);
  return piece;
}

PI_COLD void pi_end_piece_waits(struct pi_figure *waits, struct pi_figure *figures) {
  for (enum pi_wait wait = 0; wait < PI_WAITS; wait++) {
    if (figures)
      pi_add_figure(&figures[pi_wait_measure(wait)], waits[wait]);
    waits[wait] = (struct pi_figure){0};
  }
}

bool pi_make_graph_call(struct pi_thread *thread, struct pi_frame *frame) {
  size_t size = sizeof *frame->graph + pi_measuring.width * sizeof *frame->graph->marks;
  struct pi_graph_call *graph = pi_alloc_touched(&thread->arena, size + pi_callpath_size());
  if (graph)
    graph->callees = (struct pi_callpath *)((char *)graph + size);
  frame->graph = graph;
  return graph != NULL;
}

void pi_reflect_marks(struct pi_graph_call *graph, const uint64_t *now) {
  for (unsigned i = 0; i < pi_measuring.width; i++)
    for (enum pi_piece_kind kind = 0; kind < PI_PIECE_KINDS; kind++)
      graph->marks[i][kind] = pi_piece_progress(graph, kind, i, now[i]);
}
