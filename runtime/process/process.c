#include "runtime/process/process.h"

#include "runtime/measuring.h"
#include "runtime/message.h"
#include "runtime/options.h"
#include "runtime/output/files.h"
#include "runtime/probes/calls.h"
#include "runtime/probes/frames.h"
#include "runtime/probes/inline_counters.h"
#include "runtime/probes/walks.h"
#include "runtime/process/signals.h"
#include "runtime/trace/odp.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static void after_exit(int status, void *unused) {
  (void)unused;
  char ended[sizeof "exit 255"];
  snprintf(ended, sizeof ended, "exit %d", status & 0xff);
  pi_write_results(PI_EXITING, ended);
}

static void after_quick_exit(void) {
  pi_write_results(PI_EXITING, "quick_exit");
}

/* Other destructors may come after this one, and may be instrumented. All of them run from one exit
 * handler, so a handler that is registered now runs after the last. */
__attribute__((destructor)) static void before_exit(void) {
  if (pi_process.id && on_exit(after_exit, NULL) != 0)
    pi_write_results(PI_EXITING, "exit");
}

/* Fork handlers that were registered before ours run between before_fork and the two below. */
static _Thread_local struct {
  struct pi_thread *state;
  sigset_t mask;
} forking;

/* The lock is kept across fork, so that the child finds shared state whole. Signals wait too. */
static void before_fork(void) {
  struct pi_guard guard;
  pi_lock(&guard);
  forking.state = pi_thread_set_aside();
  forking.mask = guard.mask;
  sigfillset(&guard.mask);
  pi_park_lock(&guard);
}

static void resume_after_fork(struct pi_guard *guard) {
  pi_lock(guard);
  guard->mask = forking.mask;
  pi_self = forking.state;
}

/* The next write to each page of our tables would be a fault, and be charged to some function. */
static void in_forked_parent(void) {
  struct pi_guard guard;
  resume_after_fork(&guard);
  struct pi_interlude interlude;
  pi_interlude_begin(&interlude);
  for (struct pi_thread *thread = pi_threads; thread; thread = thread->next) {
    if (!thread->counters_open || pi_measuring.width == 1)
      continue;
    pi_thread_hold(thread);
    pi_arena_unshare(&thread->arena);
    uint64_t unused[PI_MAX_TERMS];
    if (thread == pi_self && (interlude.paused || !thread->busy))
      pi_counters_peek(&thread->counters, unused); /* for PAPI's own buffers */
    if (thread->trace)
      pi_arena_unshare(&thread->trace->arena);
    pi_thread_release(thread);
  }
  pi_interlude_end(&interlude);
  pi_unlock(&guard);
}

static void in_forked_child(void) {
  pi_lock_after_fork();
  struct pi_guard guard;
  resume_after_fork(&guard);
  pi_process.forked = true;
  pi_process.said_where = pi_process.finished = false;
  pi_process_identify();
  pi_forget_run_directory();
  pi_threads_restart();
  pi_sites_forget_counts();
  pi_inline_forget_counts();
  pi_restart_measuring();
  pi_interval_start();
  pi_unlock(&guard);
}

static void start(void) {
  if (pi_process.id)
    return;
  pi_process_identify();
  pi_clock_start();
  pi_messages_start();
  pi_options_read();
  pi_sites_start();
  pi_threads_start();
  pthread_atfork(before_fork, in_forked_parent, in_forked_child);
  at_quick_exit(after_quick_exit);
}

/* A program with no site is left alone. */
static void expect_results(void) {
  static bool expected;
  if (expected)
    return;
  expected = true;
  pi_check_directories();
  pi_reserve_for_results();
  pi_signals_start();
  pi_interval_start();
}

void pi_process_start_regions(void) {
  start();
  expect_results();
  pi_measuring_start_regions();
}

static void unload(struct pi_unit *unit) {
  struct pi_interlude interlude;
  pi_interlude_begin(&interlude);
  pi_inline_unload(unit->record);
  pi_odp_disconnect(unit);
  pi_sites_unload(unit);
  pi_interlude_end(&interlude);
}

/* Start-up may reach the unit's own code, such as its malloc. Until the hooks are set, the stubs
 * count those calls. */
static void connect_unit(struct pi_unit *unit, struct pi_unit_record *record) {
  unit->record = record;
  if (record->site_count)
    expect_results();
  if (record->measured)
    pi_measuring_start(record->walked);
  pi_odp_connect(unit);
  pi_sites_connect(record);
  if (record->measured) {
    pi_choose_call_probes(&unit->hooks);
    pi_choose_walk_probes(&unit->hooks);
  }
  pi_inline_connect(unit);
  unit->hooks.notice = pi_notice;
  unit->hooks.unload = unload;
}

PI_EXPORT void papiinstr_register(struct pi_unit *unit) {
  struct pi_interlude interlude;
  pi_interlude_begin(&interlude);
  start();
  if (unit->abi_version != PI_ABI_VERSION) {
    pi_warn("some code was compiled by another version of the plugin, and runs unmeasured; "
            "rebuild it with papiinstr " PAPIINSTR_VERSION);
  } else if (!unit->record) {
    struct pi_unit_record *record = pi_sites_load(unit);
    if (record)
      connect_unit(unit, record);
  }
  pi_interlude_end(&interlude);
}
