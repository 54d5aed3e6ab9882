/* The memory of a thread's frames. The thread is claimed; false means that memory ran out. */
#ifndef PAPIINSTR_RUNTIME_RECORD_FRAMES_H
#define PAPIINSTR_RUNTIME_RECORD_FRAMES_H

#include "runtime/record/thread.h"

bool pi_make_root(struct pi_thread *thread);
/* Gives the top frame a deeper one. */
bool pi_add_frames(struct pi_thread *thread);
/* Keeps the frames from `first` on, the outermost of a stack, for another fiber. */
void pi_keep_spare_frames(struct pi_thread *thread, struct pi_frame *first);

#endif
