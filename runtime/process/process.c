#include "runtime/process/process.h"

#include "runtime/base/identity.h"
#include "runtime/base/lock.h"
#include "runtime/base/message.h"
#include "runtime/output/files.h"
#include "runtime/output/results.h"
#include "runtime/output/traces.h"
#include "runtime/process/extension.h"
#include "runtime/process/fork.h"
#include "runtime/process/interval.h"
#include "runtime/process/notices.h"
#include "runtime/process/signals.h"
#include "runtime/record/calls.h"
#include "runtime/record/claim.h"
#include "runtime/record/graph_probes.h"
#include "runtime/record/hold.h"
#include "runtime/record/inline_counters.h"
#include "runtime/record/start.h"
#include "runtime/record/unwind.h"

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

static void at_thread_end(void *state) {
  pi_close_all();
  if (pi_is_unmeasured_child() || !pi_thread_is_ending(state))
    return;
  struct pi_guard guard;
  pi_lock(&guard);
  pi_thread_retire(state);
  pi_stop_measuring(state);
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
  if (pi_options.trace)
    pi_traces_start(NULL);
  if (pi_extension)
    pi_extension->start();
  pi_threads_start(at_thread_end);
  pi_holds_start();
  pi_forks_start();
  at_quick_exit(after_quick_exit);
}

/* A program with no site is left alone. */
bool pi_process_expect_results(void) {
  static bool expected;
  start();
  if (pi_is_unmeasured_child())
    return false;
  if (expected)
    return true;
  expected = true;
  pi_check_directories();
  pi_reserve_for_results();
  pi_signals_start();
  pi_interval_start();
  return true;
}

static void unload(struct pi_unit *unit) {
  struct pi_own_work work;
  pi_own_work_begin(&work);
  pi_inline_unload(unit->record);
  if (pi_extension)
    pi_extension->disconnect(unit);
  pi_sites_unload(unit);
  pi_own_work_end(&work);
}

/* Start-up may reach the unit's own code, such as its malloc. Until the hooks are set, the stubs
 * count those calls. */
static void connect_unit(struct pi_unit *unit, struct pi_unit_record *record) {
  unit->record = record;
  if (record->site_count)
    pi_process_expect_results();
  if (record->measured)
    pi_start_functions(record->timed_pieces);
  if (pi_extension)
    pi_extension->connect(unit);
  pi_sites_connect(record);
  if (record->measured) {
    pi_choose_call_probes(&unit->hooks);
    pi_choose_graph_probes(&unit->hooks);
  }
  pi_inline_connect(unit);
  unit->hooks.notice = pi_notice;
  unit->hooks.unload = unload;
}

PI_EXPORT void papiinstr_register(struct pi_unit *unit) {
  struct pi_own_work work;
  pi_own_work_begin(&work);
  start();
  if (unit->abi_version != PI_ABI_VERSION) {
    pi_warn("some code was compiled by another version of the plugin, and runs unmeasured; "
            "rebuild it with papiinstr " PAPIINSTR_VERSION);
  } else if (!unit->record && !pi_is_unmeasured_child()) {
    struct pi_unit_record *record = pi_sites_load(unit);
    if (record)
      connect_unit(unit, record);
  }
  pi_own_work_end(&work);
}
