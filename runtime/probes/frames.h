/* The probes' slow paths: setting a thread up, growing its tables, and closing calls that were left
 * without a return. All keep errno. Those that take a thread need it claimed. */
#ifndef PAPIINSTR_RUNTIME_PROBES_FRAMES_H
#define PAPIINSTR_RUNTIME_PROBES_FRAMES_H

#include "runtime/guard.h"
#include "runtime/thread.h"

#define PI_STACK_HERE() ((uintptr_t)__builtin_dwarf_cfa())

/* A mark is the address of a frame, or one of these. */
enum {
  PI_NO_MARK,
  PI_NO_OPEN_CALL
};

/* gate.c */

struct pi_thread *pi_claim_slowly(uintptr_t stack);
/* The calling thread, claimed, if `frame` is open on it. Otherwise null. */
struct pi_thread *pi_claim_to_close(const struct pi_frame *frame);
/* Says that no probe is running on this thread, whatever `busy` says. */
void pi_forget_interrupted_probe(void);

bool pi_start_scratch_measuring(struct pi_thread *thread);
/* For a thread that ends. Needs the lock. */
void pi_stop_measuring(struct pi_thread *thread);

/* What happens between these is charged to no function, page faults included. */
struct pi_pause {
  uint64_t readings[PI_MAX_WIDTH];
  int error_number;
};
void pi_pause(struct pi_thread *thread, struct pi_pause *pause);
void pi_resume(struct pi_thread *thread, const struct pi_pause *pause);

/* Work that the program did not ask for, outside any probe: it takes the lock, and is a pause for
 * the calling thread if that has calls open. Interludes nest. */
struct pi_interlude {
  struct pi_thread *paused;
  struct pi_pause pause;
  struct pi_guard guard;
};
void pi_interlude_begin(struct pi_interlude *interlude);
void pi_interlude_end(struct pi_interlude *interlude);

/* growth.c */

bool pi_make_root(struct pi_thread *thread);
/* The arc from the top frame to the site, made if need be. Null if memory ran out. */
struct pi_arc *pi_get_arc(struct pi_thread *thread, const struct pi_site *site);
/* Makes all ready for pi_push, and returns the arc. Null if memory ran out. */
struct pi_arc *pi_prepare_call(struct pi_thread *thread, const struct pi_site *site,
                               uintptr_t stack);
/* Keeps the frames from `first` on, the outermost of a stack, for another fiber. */
void pi_keep_spare_frames(struct pi_thread *thread, struct pi_frame *first);
void pi_add_rare_duration(struct pi_thread *thread, struct pi_arc *arc, uint64_t elapsed,
                          uint64_t weight);
void pi_make_trace_room(struct pi_thread *thread);

/* unwind.c */

bool pi_is_open(const struct pi_thread *thread, const struct pi_frame *frame);
/* Closes every call above `keep`, at one reading. `cost` is what the calling probe costs. */
void pi_close_above(struct pi_thread *thread, const struct pi_frame *keep, const uint64_t *cost);
/* Closes what is above `frame`, except for regions that its own function began. */
void pi_close_callees(struct pi_thread *thread, const struct pi_frame *frame);
/* Closes the calls that a new one at `stack` shows to be gone. */
void pi_close_abandoned(struct pi_thread *thread, uintptr_t stack);
/* These claim the thread themselves. */
void pi_close_all(void);
uintptr_t pi_mark_jump_target(void);
void pi_return_to(uintptr_t mark);

/* fibers.c; these too */

/* `context` is where the program saves the fiber, or 0 if that is not known. */
uintptr_t pi_suspend_fiber(uintptr_t context);
void pi_resume_fiber(uintptr_t mark);
/* In a forked child: drops the parent's figures, and keeps its open calls as the call path. */
void pi_restart_measuring(void);

#endif
