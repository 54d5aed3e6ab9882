#include "runtime/process/fork.h"

#include "runtime/base/foreign_threads.h"
#include "runtime/base/identity.h"
#include "runtime/base/kernel.h"
#include "runtime/base/lock.h"
#include "runtime/base/message.h"
#include "runtime/base/timer_ban.h"
#include "runtime/output/results.h"
#include "runtime/output/traces.h"
#include "runtime/process/actions.h"
#include "runtime/process/own_thread.h"
#include "runtime/process/replacement.h"
#include "runtime/record/claim.h"
#include "runtime/record/fibers.h"
#include "runtime/record/hold.h"
#include "runtime/record/hooks.h"
#include "runtime/record/inline_counters.h"
#include "runtime/record/pause.h"

#include <pthread.h>
#include <sched.h>

/* Fork handlers that were registered before ours run between before_fork and the two below. Their
 * calls are only counted, and signals wait. */
static _Thread_local struct {
  struct pi_thread *state;
  struct pi_signal_block block;
} forking;

/* Taking the lock lets a start of measuring finish, which a child could not mend. */
static void before_fork(void) {
  pi_signals_block(&forking.block);
  if (__atomic_load_n(&pi_measuring.starting, __ATOMIC_RELAXED)) {
    struct pi_guard guard;
    pi_lock(&guard);
    pi_unlock(&guard);
  }
  forking.state = pi_thread_set_aside();
}

/* Each thread takes the faults on its tables in its own time, at its next probe. */
static void announce_shared_tables(void) {
  struct pi_own_work work;
  pi_own_work_begin(&work);
  for (struct pi_thread *thread = pi_threads; thread; thread = thread->next)
    if (thread->sources_open)
      __atomic_fetch_or(&thread->hold, PI_SHARES_TABLES, __ATOMIC_RELAXED);
  pi_own_work_end(&work);
}

static void in_parent(void) {
  pi_self = forking.state;
  if (pi_measuring.width > 1 && !pi_is_unmeasured_child())
    announce_shared_tables();
  pi_signals_unblock(&forking.block);
}

static void restart(void) {
  pi_fork_page_mark();
  pi_self = forking.state;
  pi_process.forked = true;
  pi_process.said_where = pi_process.finished = false;
  pi_process.handing_over = 0;
  bool parent_is_first = pi_process.id == 1;
  pi_process_identify();
  if (parent_is_first != (pi_process.id == 1))
    pi_actions_watch(pi_actions_watched()); /* other signals kill process 1 than the rest */
  pi_forget_results();
  pi_traces_forget();
  pi_threads_restart();
  pi_holds_start();
  pi_sites_restart();
  pi_inline_forget_counts();
  pi_pauses_restart();
  pi_restart_measuring();
  pi_own_thread_start();
}

static void in_child(void) {
  pi_fork_page_wipe();
  pi_signal_blocks_after_fork();
  struct pi_guard guard;
  pi_lock(&guard);
  if (pi_measuring.starting)
    pi_warn("a child is not measured: it was forked while another thread was setting measuring up");
  else if (!pi_timer_is_banned())
    restart();
  pi_unlock(&guard);
  pi_signals_unblock(&forking.block);
}

void pi_forks_start(void) {
  pi_fork_page_mark();
  pthread_atfork(before_fork, in_parent, in_child);
}

/* A static program's `clone` is our replacement. */
int libc_clone(int (*start)(void *), void *stack, int flags, void *argument,
               ...) __asm__("__clone");

static void expect_foreign_thread(uintptr_t thread_pointer) {
  struct pi_own_work work;
  pi_own_work_begin(&work);
  bool is_first = !pi_foreign_threads_are_expected();
  if (!pi_expect_foreign_thread(thread_pointer))
    pi_warn_out_of_memory();
  if (is_first)
    pi_hooks_renew();
  if (is_first && pi_process.expects_results)
    pi_warn("the program gives clone a thread pointer of its own; the calls of such children are "
            "not measured, their counts may be low, and they write no results; from here on, the "
            "times of other threads are a few ns a call too high");
  pi_own_work_end(&work);
}

/* A child that shares the memory and the thread pointer has this thread's state for its own, and no
 * probe can tell the two apart. */
PI_REPLACEMENT int pi_program_clone(int (*start)(void *), void *stack, int flags, void *argument,
                                    ...) {
  PI_TAKE_WORDS(argument, words, 3);
  if (pi_thread_is_foreign())
    return libc_clone(start, stack, flags, argument, words[0], words[1], words[2]);
  /* A child that is to have no thread pointer cannot use one, but probes do. */
  if (!words[1] || words[1] == (long)__builtin_thread_pointer())
    flags &= ~CLONE_SETTLS;
  if (flags & CLONE_SETTLS)
    expect_foreign_thread((uintptr_t)words[1]);
  bool shares_state = (flags & (CLONE_VM | CLONE_SETTLS)) == CLONE_VM && pi_process.expects_results;
  if (shares_state && !(flags & CLONE_VFORK))
    pi_warn("a thread runs beside a child that it made with clone and CLONE_VM; from then on the "
            "calls of both are not measured, and their counts may be a little low");
  struct pi_thread *state = shares_state ? pi_thread_set_aside() : NULL;
  int child = libc_clone(start, stack, flags, argument, words[0], words[1], words[2]);
  if (state && (child < 0 || (flags & CLONE_VFORK)))
    pi_self = state;
  return child;
}
