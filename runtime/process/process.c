#include "runtime/process/process.h"

#include "runtime/base/identity.h"
#include "runtime/base/lock.h"
#include "runtime/base/message.h"
#include "runtime/output/results.h"
#include "runtime/output/traces.h"
#include "runtime/process/endings.h"
#include "runtime/process/extension.h"
#include "runtime/process/fork.h"
#include "runtime/process/interception.h"
#include "runtime/process/own_thread.h"
#include "runtime/process/launch.h"
#include "runtime/process/notices.h"
#include "runtime/process/sandbox.h"
#include "runtime/process/signals.h"
#include "runtime/record/claim.h"
#include "runtime/record/hold.h"
#include "runtime/record/hooks.h"
#include "runtime/record/inline_counters.h"
#include "runtime/record/pause.h"
#include "runtime/record/simulation.h"
#include "runtime/record/start.h"
#include "runtime/record/unwind.h"
#include "runtime/simulation/models.h"

static void at_thread_end(void *state) {
  pi_close_all();
  if (pi_is_unmeasured_child() || !pi_thread_is_ending(state))
    return;
  struct pi_guard guard;
  pi_lock(&guard);
  pi_thread_retire(state);
  pi_stop_measuring(state);
  pi_model_retire();
  pi_unlock(&guard);
}

/* A program of regions alone may give up its rights before it reaches the first. */
static void before_rights_go(void) {
  if (pi_sites.units)
    return;
  struct pi_guard guard;
  pi_lock(&guard);
  pi_process_expect_results();
  pi_unlock(&guard);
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

static void start(void) {
  if (pi_process.id)
    return;
  pi_process_identify();
  pi_clock_start();
  pi_messages_start();
  if (pi_extension)
    pi_extension->preset_options();
  pi_options_read();
  pi_launch_join();
  pi_sites_start();
  pi_hooks_start(pi_notice, unload);
  if (pi_options.paused)
    pi_pause();
  if (pi_options.trace)
    pi_traces_add(&pi_own_trace_format);
  if (pi_extension)
    pi_extension->start();
  pi_threads_start(at_thread_end);
  pi_holds_start();
  pi_forks_start();
  pi_endings_start();
  pi_sandbox_start(before_rights_go);
}

/* Constructors run while the loader is locked or the process has one thread, as rebinding needs.
 * Only a unit's can come before this one. */
__attribute__((constructor(101))) static void at_load(void) {
  pi_intercept();
  struct pi_guard guard;
  pi_lock(&guard);
  start();
  pi_unlock(&guard);
}

bool pi_process_expect_results(void) {
  start();
  if (pi_is_unmeasured_child())
    return false;
  if (pi_process.expects_results)
    return true;
  pi_process.expects_results = true;
  pi_folders_start();
  pi_reserve_for_results();
  if (pi_intercept())
    pi_signals_start();
  else
    pi_warn("the system does not let the runtime rebind the C library's functions, so a fatal "
            "signal, _exit or exec leaves no results; PAPIINSTR_INTERVAL keeps some");
  pi_own_thread_start();
  return true;
}

/* Start-up may reach the unit's own code, such as its malloc. Until the hooks are set, the stubs
 * count those calls. */
static void connect_unit(struct pi_unit *unit, struct pi_unit_record *record) {
  unit->record = record;
  if (record->site_count || unit->simulates)
    pi_process_expect_results();
  if (record->measured || unit->simulates)
    pi_start_functions(record);
  if (unit->simulates)
    pi_simulation_connect(unit);
  if (pi_extension)
    pi_extension->connect(unit);
  pi_sites_connect(record);
  pi_hooks_connect(record);
}

PI_EXPORT void papiinstr_register(struct pi_unit *unit) {
  pi_intercept();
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
