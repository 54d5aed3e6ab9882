#include "runtime/process/fork.h"

#include "runtime/base/identity.h"
#include "runtime/base/lock.h"
#include "runtime/base/message.h"
#include "runtime/output/files.h"
#include "runtime/process/interval.h"
#include "runtime/record/claim.h"
#include "runtime/record/fibers.h"
#include "runtime/record/hold.h"
#include "runtime/record/inline_counters.h"
#include "runtime/record/trace.h"

#include <pthread.h>

/* Fork handlers that were registered before ours run between before_fork and the two below. Their
 * calls are only counted, and signals wait. */
static _Thread_local struct {
  struct pi_thread *state;
  sigset_t mask;
} forking;

/* Taking the lock lets a start of measuring finish, which a child could not mend. */
static void before_fork(void) {
  struct pi_guard guard;
  bool waits = __atomic_load_n(&pi_measuring.starting, __ATOMIC_RELAXED);
  (waits ? pi_lock : pi_guard_begin)(&guard);
  forking.state = pi_thread_set_aside();
  forking.mask = guard.mask;
  sigfillset(&guard.mask);
  (waits ? pi_unlock : pi_guard_end)(&guard);
}

/* The next write to each page of our tables would be a fault, and be charged to some function. */
static void take_page_faults(void) {
  struct pi_own_work work;
  pi_own_work_begin(&work);
  for (struct pi_thread *thread = pi_threads; thread; thread = thread->next) {
    if (!thread->sources_open)
      continue;
    pi_arena_unshare(&thread->arena);
    uint64_t unused[PI_MAX_TERMS];
    if (thread == pi_self && (work.claimed || !thread->busy))
      pi_counters_peek(&thread->counters, unused); /* for PAPI's own buffers */
    if (thread->trace)
      pi_arena_unshare(&thread->trace->arena);
  }
  pi_own_work_end(&work);
}

static void in_parent(void) {
  struct pi_guard guard;
  pi_guard_begin(&guard);
  guard.mask = forking.mask;
  pi_self = forking.state;
  if (pi_measuring.width > 1 && !pi_is_unmeasured_child())
    take_page_faults();
  pi_guard_end(&guard);
}

static void restart(void) {
  pi_fork_page_mark();
  pi_self = forking.state;
  pi_process.forked = true;
  pi_process.said_where = pi_process.finished = false;
  pi_process.handing_over = 0;
  pi_process_identify();
  pi_forget_run_directory();
  pi_threads_restart();
  pi_holds_start();
  pi_sites_restart();
  pi_inline_forget_counts();
  pi_restart_measuring();
  pi_interval_start();
}

static void in_child(void) {
  pi_fork_page_wipe();
  struct pi_guard guard;
  pi_lock(&guard);
  guard.mask = forking.mask;
  if (pi_measuring.starting)
    pi_warn("a child is not measured: it was forked while another thread was setting measuring up");
  else
    restart();
  pi_unlock(&guard);
}

void pi_forks_start(void) {
  pi_fork_page_mark();
  pthread_atfork(before_fork, in_parent, in_child);
}
