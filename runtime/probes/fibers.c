/* Open calls that leave their thread's tables and join others: across swapcontext, and across fork.
 * A suspended call is charged nothing, and each fiber's call paths start at its own first call. */
#include "runtime/message.h"
#include "runtime/probes/probe.h"
#include "runtime/probes/walks.h"

#include <string.h>

enum {
  UNKNOWN_CONTEXT = 1
};

/* The fiber that this thread last saved in a context. Owner: the thread; key: the context's
 * address. */
struct saved_fiber {
  struct pi_entry entry;
  struct pi_frame *first;
};

/* Accounts for the top frame so far. The call is not over, so it has no duration yet. */
static void suspend_top(struct pi_thread *thread, const uint64_t *now) {
  struct pi_frame *frame = thread->top;
  if (pi_frame_walks(frame))
    pi_suspend_walk(frame, now);
  uint64_t values[PI_MAX_WIDTH];
  memcpy(values, now, pi_measuring.width * sizeof *values);
  pi_pop(thread, frame, pi_frame_arc(frame), PI_SHAPE_ANY, frame->weight, values);
  if (!frame->weight)
    return;
  frame->token.inert = PI_TOKEN_SPECIAL;
  for (unsigned i = 0; i < pi_measuring.width; i++)
    pi_carried(frame)[i] += values[i];
}

static void forget_suspension(struct pi_frame *frame) {
  frame->token.inert = 0;
  memset(pi_carried(frame), 0, pi_measuring.width * sizeof *frame->start);
}

/* Many fibers end by switching away for good. That shows when their context is written over, and
 * their frames can then serve another. */
static void save_fiber(struct pi_thread *thread, struct pi_frame *first, uintptr_t context) {
  struct saved_fiber *saved =
      context ? pi_table_get(&thread->contexts, &thread->arena, thread, context, sizeof *saved)
              : NULL;
  struct pi_frame *earlier = saved ? saved->first : NULL;
  if (earlier && __atomic_load_n(&earlier->saved_in, __ATOMIC_ACQUIRE) == context) {
    __atomic_store_n(&earlier->saved_in, 0, __ATOMIC_RELAXED);
    for (struct pi_frame *frame = earlier; frame; frame = frame->deeper)
      forget_suspension(frame);
    pi_keep_spare_frames(thread, earlier);
  }
  if (saved)
    saved->first = first;
  __atomic_store_n(&first->saved_in, context ? context : UNKNOWN_CONTEXT, __ATOMIC_RELEASE);
}

uintptr_t pi_suspend_fiber(uintptr_t context) {
  if (!pi_self->root)
    return PI_NO_OPEN_CALL;
  struct pi_thread *thread = pi_claim(PI_STACK_HERE());
  if (!thread)
    return PI_NO_MARK;
  struct pi_frame *top = thread->top;
  if (top->depth) {
    uint64_t now[PI_MAX_WIDTH];
    pi_read(thread, PI_SHAPE_ANY, PI_ANY_MODE, false, pi_no_cost, now);
    while (thread->top->depth)
      suspend_top(thread, now);
    struct pi_frame *first = thread->root->deeper;
    thread->root->deeper = NULL;
    save_fiber(thread, first, context);
  }
  pi_release(thread);
  return top->depth ? (uintptr_t)top : PI_NO_OPEN_CALL;
}

static struct pi_frame *outermost(struct pi_frame *frame) {
  while (frame->depth > 1)
    frame = frame->caller;
  return frame;
}

/* Opens the suspended frames up to `top` again, without counting them as calls. */
static void resume_frames(struct pi_frame *top) {
  struct pi_thread *thread = pi_claim(PI_STACK_HERE());
  if (!thread)
    return;
  struct pi_frame *first = outermost(top);
  if (thread->root->deeper)
    pi_keep_spare_frames(thread, thread->root->deeper);
  thread->root->deeper = first;
  first->caller = thread->root;
  while (thread->top != top) {
    struct pi_frame *frame = thread->top->deeper;
    bool walks = pi_frame_walks(frame);
    struct pi_arc *arc = pi_get_arc(thread, pi_arc_site(frame->arc));
    if (!arc) {
      pi_warn_out_of_memory();
      thread->top->deeper = NULL;
      break;
    }
    pi_push(thread, arc, arc->context_hash, frame->stack);
    if (walks)
      pi_move_walk(thread, frame);
    pi_publish(thread, frame);
  }
  uint64_t now[PI_MAX_WIDTH];
  pi_read(thread, PI_SHAPE_ANY, PI_ANY_MODE, true, pi_no_cost, now);
  struct pi_pause pause;
  pi_pause(thread, &pause);
  for (struct pi_frame *frame = thread->top; frame->depth; frame = frame->caller) {
    for (unsigned i = 0; i < pi_measuring.width; i++)
      frame->start[i] = now[i];
    if (pi_frame_walks(frame))
      pi_resume_walk(frame, now);
  }
  pi_resume(thread, &pause);
  pi_release(thread);
}

void pi_resume_fiber(uintptr_t mark) {
  if (mark == PI_NO_MARK)
    return;
  struct pi_frame *top = mark == PI_NO_OPEN_CALL ? NULL : (struct pi_frame *)mark;
  /* A context can be resumed again and again, which after the first time is a longjmp. */
  if (top && !__atomic_exchange_n(&outermost(top)->saved_in, 0, __ATOMIC_ACQUIRE)) {
    pi_return_to(mark);
    return;
  }
  /* What is open now belongs to a fiber that ended, or that switched without our knowing. */
  pi_close_all();
  if (top)
    resume_frames(top);
}

static void forget_progress(struct pi_frame *frame) {
  for (unsigned i = 0; i < pi_measuring.width; i++)
    pi_carried(frame)[i] = 0;
  if (pi_frame_walks(frame))
    memset(frame->walk->marks, 0, pi_measuring.width * sizeof *frame->walk->marks);
}

/* The parent's tables stay where they are, because suspended fibers point into them. The child does
 * not write to them, so they cost it nothing. */
void pi_restart_measuring(void) {
  struct pi_thread *thread = pi_thread_existing();
  if (!thread)
    return;
  struct pi_frame *top = thread->top;
  thread->arcs = thread->tallies = thread->activities = thread->contexts =
      (struct pi_table)PI_EMPTY_TABLE;
  thread->top = thread->root = thread->spare_chains = NULL;
  thread->spare_chain_count = thread->lost_terms = 0;
  thread->trace = NULL;
  thread->hold = PI_NOT_MEASURING_YET;
  thread->arena = (struct pi_arena){0};
  if (!top || !top->depth || thread->busy)
    return;
  top->deeper = NULL; /* the first write to one of these would be a page fault in a probe */
  for (struct pi_frame *frame = top; frame->depth; frame = frame->caller)
    forget_progress(frame);
  resume_frames(top);
}
