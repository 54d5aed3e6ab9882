/* The probes' slow paths. They also close calls that were left without their own probe: by longjmp,
 * by an exception that passed through code without cleanups, or by the end of their thread. All
 * keep errno, and those that take a thread need it claimed. */
#ifndef PAPIINSTR_RUNTIME_RECORD_UNWIND_H
#define PAPIINSTR_RUNTIME_RECORD_UNWIND_H

#include "runtime/record/thread.h"

/* A mark is the address of a frame, or one of these. */
enum {
  PI_NO_MARK,
  PI_NO_OPEN_CALL
};

/* Makes all ready for pi_push, and returns the call path. Null if memory ran out. */
struct pi_callpath *pi_prepare_call(struct pi_thread *thread, const struct pi_site *site,
                                    uintptr_t stack);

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

/* Closes the frame and all above it, if it is open on the calling thread, which is not claimed. */
void pi_leave_slowly(const struct pi_frame *frame, const uint64_t *cost);

#endif
