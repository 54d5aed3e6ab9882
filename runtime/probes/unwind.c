/* Calls that were left without their own probe: by longjmp, by an exception that passed through
 * code without cleanups, or by the end of their thread. */
#include "runtime/probes/probe.h"
#include "runtime/probes/regions.h"
#include "runtime/probes/walks.h"
#include "runtime/process/signals.h"

#include <string.h>

bool pi_is_open(const struct pi_thread *thread, const struct pi_frame *frame) {
  const struct pi_frame *open = thread->top;
  while (open && open->depth > frame->depth)
    open = open->caller;
  return open == frame;
}

void pi_close_above(struct pi_thread *thread, const struct pi_frame *keep, const uint64_t *cost) {
  if (thread->top == keep)
    return;
  uint64_t now[PI_MAX_WIDTH], values[PI_MAX_WIDTH];
  uint64_t ended = pi_read(thread, PI_SHAPE_ANY, PI_ANY_MODE, false, cost, now);
  struct pi_pause pause;
  pi_pause(thread, &pause);
  uint64_t bias[PI_MAX_WIDTH];
  memcpy(bias, thread->bias, sizeof bias);
  while (thread->top != keep) {
    struct pi_frame *frame = thread->top;
    if (pi_is_region(frame))
      pi_report_open_region(frame);
    if (pi_frame_walks(frame))
      pi_end_walk(thread, frame, now);
    memcpy(values, now, sizeof now);
    if (frame->weight) {
      pi_finish(thread, frame, PI_SHAPE_ANY, ended, values);
    } else {
      frame->token.inert = 0;
      pi_skip(thread, frame);
    }
  }
  memcpy(thread->bias, bias, sizeof bias); /* this pause covers those inside it */
  pi_resume(thread, &pause);
}

void pi_close_callees(struct pi_thread *thread, const struct pi_frame *frame) {
  while (frame != thread->top && pi_is_region(frame->deeper))
    frame = frame->deeper;
  pi_close_above(thread, frame, pi_no_cost);
}

/* A stack grows down, so a frame below the new one is gone, if both are on the same stack. */
void pi_close_abandoned(struct pi_thread *thread, uintptr_t stack) {
  uintptr_t same_stack_from = stack > thread->stack_limit ? thread->stack_limit : 0;
  const struct pi_frame *keep = thread->top;
  while (keep->stack < stack && keep->stack >= same_stack_from)
    keep = keep->caller;
  if (keep != thread->top && !pi_on_signal_stack())
    pi_close_above(thread, keep, pi_no_cost);
}

void pi_close_all(void) {
  struct pi_thread *thread = pi_self->root ? pi_claim_to_close(pi_self->root) : NULL;
  if (!thread)
    return;
  pi_close_above(thread, thread->root, pi_no_cost);
  pi_release(thread);
}

uintptr_t pi_mark_jump_target(void) {
  const struct pi_thread *thread = pi_thread_existing();
  if (thread && thread->busy)
    return PI_NO_MARK;
  const struct pi_frame *frame = thread ? thread->top : NULL;
  while (frame && pi_is_region(frame))
    frame = frame->caller;
  return frame && frame->depth ? (uintptr_t)frame : PI_NO_OPEN_CALL;
}

void pi_return_to(uintptr_t mark) {
  const struct pi_frame *keep = mark == PI_NO_OPEN_CALL ? pi_self->root : (struct pi_frame *)mark;
  struct pi_thread *thread = keep ? pi_claim_to_close(keep) : NULL;
  if (!thread)
    return;
  pi_close_callees(thread, keep);
  pi_release(thread);
}
