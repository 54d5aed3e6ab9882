#include "runtime/record/pause.h"

#include "runtime/base/lock.h"
#include "runtime/record/calls.h"
#include "runtime/record/graph_probes.h"
#include "runtime/record/inline_counters.h"
#include "runtime/record/probe.h"
#include "runtime/record/valued_probes.h"
#include "runtime/simulation/model.h"

static uint64_t paused_time; /* guarded by the lock; in a pause, less pi_time() */

static struct pi_token *stay_out(struct pi_slot *slot, uintptr_t stack) {
  (void)slot, (void)stack;
  return &pi_inert_token;
}

static struct pi_token *stay_out_of_graph(struct pi_slot *slot, uintptr_t stack, uint64_t node) {
  (void)node;
  return stay_out(slot, stack);
}

/* Other threads call the hooks meanwhile, so each changes by one store. */
#define SET(hook) __atomic_store_n(&unit->loaded->hooks.hook, hooks.hook, __ATOMIC_RELEASE)

void pi_choose_probes(const struct pi_unit_record *unit) {
  if (!unit->loaded || !unit->measured)
    return;
  struct pi_hooks hooks;
  pi_choose_call_probes(&hooks);
  pi_choose_valued_probes(&hooks);
  pi_choose_graph_probes(&hooks);
  if (pi_measuring.paused) {
    hooks.enter = hooks.enter_valued = stay_out;
    hooks.enter_graph = stay_out_of_graph;
  }
  __atomic_store_n(&unit->loaded->paused, pi_measuring.paused, __ATOMIC_RELAXED);
  SET(leave), SET(leave_valued), SET(leave_graph), SET(start_node), SET(end_path);
  SET(enter), SET(enter_valued), SET(enter_graph);
}

/* Counts made so far are put aside as a pause begins, and those made by its end are taken off. */
static void switch_to(bool paused) {
  PI_CHECK(pi_holds_lock());
  if (paused == pi_measuring.paused)
    return;
  __atomic_store_n(&pi_measuring.paused, paused, __ATOMIC_SEQ_CST);
  __atomic_store_n(&pi_lines_are_paused, paused, __ATOMIC_RELAXED);
  paused_time += paused ? -pi_time() : pi_time();
  for (const struct pi_unit_record *unit = pi_sites.units; unit; unit = unit->next) {
    pi_choose_probes(unit);
    pi_inline_offset(unit, paused ? 1 : -1);
  }
}

void pi_pause(void) {
  switch_to(true);
}

void pi_resume(void) {
  switch_to(false);
}

uint64_t pi_paused_time(void) {
  return paused_time + (pi_measuring.paused ? pi_time() : 0);
}

void pi_pauses_restart(void) {
  paused_time = pi_measuring.paused ? -pi_time() : 0;
}
