/* The probes on nodes and paths. */
#ifndef PAPIINSTR_RUNTIME_PROBES_WALKS_H
#define PAPIINSTR_RUNTIME_PROBES_WALKS_H

#include "runtime/thread.h"

/* Sets enter_graph, start_node, end_path and leave_graph. Measuring must have started. */
void pi_choose_walk_probes(struct pi_hooks *hooks);

/* What the walk's node or path has cost in one measure, given the thread's reading of it. */
PI_INLINE struct pi_figure pi_walk_progress(const struct pi_walk *walk, enum pi_stretch stretch,
                                            unsigned measure, uint64_t now) {
  const struct pi_figure *mark = &walk->marks[measure][stretch];
  return (struct pi_figure){now - mark->inclusive,
                            now + walk->proxy->figures[measure].to_self - mark->self};
}

/* Ends the node and the partial path, and gives the frame its own arc back. */
void pi_end_walk(struct pi_thread *thread, struct pi_frame *frame, const uint64_t *now);

/* While its fiber is suspended, a walk's marks hold its progress. pi_move_walk comes after the
 * frame was pushed again, with an arc of the thread that it is now on. */
void pi_suspend_walk(struct pi_frame *frame, const uint64_t *now);
void pi_move_walk(struct pi_thread *thread, struct pi_frame *frame);
void pi_resume_walk(struct pi_frame *frame, const uint64_t *now);

#endif
