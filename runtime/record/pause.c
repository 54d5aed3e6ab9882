#include "runtime/record/pause.h"

#include "runtime/base/lock.h"
#include "runtime/record/hooks.h"
#include "runtime/record/inline_counters.h"

static uint64_t paused_time; /* guarded by the lock; in a pause, less pi_time() */

/* Counts made so far are put aside as a pause begins, and those made by its end are taken off. */
static void switch_to(bool paused) {
  PI_CHECK(pi_holds_lock());
  if (paused == pi_process.paused)
    return;
  __atomic_store_n(&pi_process.paused, paused, __ATOMIC_SEQ_CST);
  paused_time += paused ? -pi_time() : pi_time();
  pi_hooks_renew();
  for (const struct pi_unit_record *unit = pi_sites.units; unit; unit = unit->next)
    pi_inline_offset(unit, paused ? 1 : -1);
}

void pi_pause(void) {
  switch_to(true);
}

void pi_resume(void) {
  switch_to(false);
}

uint64_t pi_paused_time(void) {
  return paused_time + (pi_process.paused ? pi_time() : 0);
}

void pi_pauses_restart(void) {
  paused_time = pi_process.paused ? -pi_time() : 0;
}
