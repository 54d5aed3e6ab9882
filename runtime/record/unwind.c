#include "runtime/record/unwind.h"

#include "runtime/base/message.h"
#include "runtime/base/signal_stack.h"
#include "runtime/record/frames.h"
#include "runtime/record/gate.h"
#include "runtime/record/graph_call.h"
#include "runtime/record/probe.h"

#include <errno.h>

void pi_close_above(struct pi_thread *thread, const struct pi_frame *keep, const uint64_t *cost) {
  PI_CHECK(pi_is_claimed(thread) && keep->depth <= thread->top->depth);
  if (thread->top == keep)
    return;
  struct pi_overhead overhead;
  uint64_t ended = pi_read(thread, PI_READER_ANY, PI_ANY_MODE, PI_CLOSING, cost, overhead.readings);
  overhead.error_number = errno;
  while (thread->top != keep) {
    if (pi_is_region(thread->top))
      pi_report_open_region(pi_callpath_site(thread->top->callpath));
    pi_close_top(thread, ended, overhead.readings);
    pi_save_top(thread);
  }
  pi_overhead_end(thread, &overhead);
}

PI_COLD void pi_leave_slowly(const struct pi_frame *frame, const uint64_t *cost) {
  struct pi_thread *thread = pi_claim_to_close(frame);
  if (!thread)
    return;
  pi_close_above(thread, frame->caller, cost);
  pi_release(thread);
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

/* Under sampling, the sample's next review is the gate's too. */
static bool is_due_for_review(const struct pi_callpath *callpath) {
  return callpath->calls + 1 >= callpath->next_stop &&
         (!callpath->sample || callpath->calls + 1 >= callpath->sample->next_review);
}

PI_COLD struct pi_callpath *pi_prepare_call(struct pi_thread *thread, const struct pi_site *site,
                                            uintptr_t stack) {
  if (stack > thread->top->stack)
    pi_close_abandoned(thread, stack);
  struct pi_callpath *callpath = pi_find_callpath(thread, site->hash);
  struct pi_frame *frame = thread->top->deeper;
  if (callpath && frame && !pi_is_being_copied(thread) && (frame->graph || !site->pieces) &&
      (pi_measures_every_call(site) || !is_due_for_review(callpath)))
    return callpath;
  struct pi_overhead overhead;
  pi_overhead_begin(thread, &overhead);
  bool has_frame = frame || pi_add_frames(thread);
  frame = thread->top->deeper;
  if (has_frame && site->pieces && !frame->graph)
    has_frame = pi_make_graph_call(thread, frame);
  callpath = has_frame ? pi_get_callpath(thread, site) : NULL;
  if (!callpath) {
    pi_warn_out_of_memory();
  } else if (is_due_for_review(callpath)) {
    uint64_t gap = pi_gate_review(thread, callpath);
    if (!callpath->sample)
      callpath->next_stop = callpath->calls + gap;
  }
  pi_overhead_end(thread, &overhead);
  return callpath;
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
