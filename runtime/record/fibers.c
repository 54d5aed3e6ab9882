#include "runtime/record/fibers.h"

#include "runtime/base/identity.h"
#include "runtime/base/lock.h"
#include "runtime/base/message.h"
#include "runtime/record/frames.h"
#include "runtime/record/gate.h"
#include "runtime/record/graph_call.h"
#include "runtime/record/probe.h"
#include "runtime/record/unwind.h"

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
  if (pi_times_pieces(frame)) {
    pi_reflect_marks(frame->graph, now);
    pi_settle_callees(frame->graph, PI_READER_ANY);
  }
  uint64_t values[PI_MAX_MEASURES];
  memcpy(values, now, pi_measuring.width * sizeof *values);
  pi_pop_with_waits(thread, values);
  if (!frame->weight)
    return;
  frame->token.inert |= PI_TOKEN_SPECIAL;
  for (unsigned i = 0; i < pi_measure_count(); i++)
    pi_carried(frame)[i] += values[i];
}

static void forget_progress(struct pi_frame *frame) {
  memset(frame->waits, 0, sizeof frame->waits);
  memset(pi_carried(frame), 0, pi_measure_count() * sizeof *frame->start);
  if (!frame->graph)
    return;
  memset(frame->graph->waits, 0, sizeof frame->graph->waits);
  memset(frame->graph->marks, 0, pi_measuring.width * sizeof *frame->graph->marks);
}

/* Many fibers end by switching away for good. That shows when their context is written over, and
 * their frames can then serve another. */
static void save_fiber(struct pi_thread *thread, struct pi_frame *first, uintptr_t context) {
  struct saved_fiber *saved =
      context ? pi_table_get(&thread->fibers, &thread->arena, thread, context, sizeof *saved)
              : NULL;
  struct pi_frame *earlier = saved ? saved->first : NULL;
  if (earlier && __atomic_load_n(&earlier->saved_in, __ATOMIC_ACQUIRE) == context) {
    __atomic_store_n(&earlier->saved_in, 0, __ATOMIC_RELAXED);
    for (struct pi_frame *frame = earlier; frame; frame = frame->deeper) {
      frame->token.inert = frame->paused_regions = 0;
      forget_progress(frame);
    }
    pi_keep_spare_frames(thread, earlier);
  }
  if (saved)
    saved->first = first;
  first->saved_by = pi_process.id;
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
    pi_read(thread, PI_READER_ANY, PI_ANY_MODE, PI_CLOSING, pi_no_cost, now);
    while (thread->top->depth)
      suspend_top(thread, now);
    struct pi_frame *first = thread->root->deeper;
    thread->root->deeper = NULL;
    save_fiber(thread, first, context);
    pi_gates_lose_caller(thread);
  }
  pi_release(thread);
  return top->depth ? (uintptr_t)top : PI_NO_OPEN_CALL;
}

static struct pi_frame *outermost(struct pi_frame *frame) {
  while (frame->depth > 1)
    frame = frame->caller;
  return frame;
}

static const struct pi_site *site_after_fork(struct pi_frame *frame) {
  forget_progress(frame);
  struct pi_guard guard;
  pi_lock(&guard);
  const struct pi_site *site = pi_sites_forked(pi_callpath_site(frame->callpath));
  pi_unlock(&guard);
  return site;
}

/* Opens the frame above the top again, without counting it as a call. False if memory ran out. */
static bool reopen(struct pi_thread *thread, bool forked) {
  struct pi_frame *frame = thread->top->deeper;
  struct pi_callpath *callpath =
      pi_get_callpath(thread, forked ? site_after_fork(frame) : pi_callpath_site(frame->callpath));
  if (!callpath)
    return false;
  pi_push(thread, callpath, callpath->callee_hash, frame->stack);
  if (pi_times_pieces(frame)) {
    struct pi_graph_call *graph = frame->graph;
    pi_attach_graph(frame, PI_READER_ANY);
    if (forked) /* the call is the parent's */
      graph->pieces &= ~(unsigned)PI_HAS_VALUE;
    if (graph->node)
      graph->node =
          pi_get_piece(&thread->pieces, &thread->arena, graph->site, graph->node->entry.key);
  }
  pi_publish(thread, frame);
  return true;
}

static void resume_frames(struct pi_frame *top) {
  struct pi_thread *thread = pi_claim(PI_STACK_HERE());
  if (!thread)
    return;
  struct pi_overhead overhead;
  pi_overhead_begin(thread, &overhead);
  struct pi_frame *first = outermost(top);
  PI_CHECK(thread->top == thread->root);
  if (thread->root->deeper)
    pi_keep_spare_frames(thread, thread->root->deeper);
  thread->root->deeper = first;
  first->caller = thread->root;
  while (thread->top != top) {
    if (!reopen(thread, first->saved_by != pi_process.id)) {
      pi_warn_out_of_memory();
      thread->top->deeper = NULL;
      break;
    }
    memcpy(thread->top->start, overhead.readings, pi_measuring.width * sizeof *top->start);
    if (pi_times_pieces(thread->top))
      pi_reflect_marks(thread->top->graph, overhead.readings);
  }
  pi_overhead_end(thread, &overhead);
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

/* The parent's tables stay where they are, because suspended fibers point into them. The child does
 * not write to them, so they cost it nothing. */
void pi_restart_measuring(void) {
  pi_gates_restart();
  struct pi_thread *thread = pi_thread_existing();
  if (!thread)
    return;
  PI_CHECK(pi_holds_lock() && !thread->busy);
  struct pi_frame *top = thread->top;
  unsigned paused_regions = thread->root ? thread->root->paused_regions : 0;
  pi_thread_empty(thread);
  if (paused_regions && pi_make_root(thread)) { /* their ends are still to come */
    thread->root->paused_regions = paused_regions;
    thread->began = pi_time();
  }
  if (!top || !top->depth)
    return;
  top->deeper = NULL; /* the first write to one of these would be a page fault in a probe */
  outermost(top)->saved_by = 0;
  resume_frames(top);
}
