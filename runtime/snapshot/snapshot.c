#include "runtime/record/starters.h"
#include "runtime/snapshot/snapshot.h"

#include "runtime/base/lock.h"
#include "runtime/base/options.h"
#include "runtime/record/hold.h"
#include "runtime/snapshot/cure.h"
#include "runtime/snapshot/estimate.h"
#include "runtime/snapshot/lines.h"
#include "runtime/snapshot/thread_rows.h"

static void add_inline_counters(struct pi_snapshot *snapshot, struct pi_untimed *untimed,
                                const struct pi_unit_record *unit, const struct pi_thread *thread,
                                const uint64_t *counters) {
  pi_untimed_count(untimed, snapshot, unit, thread, counters);
  pi_inline_add(&snapshot->inline_sums, &snapshot->arena, unit, counters);
}

/* A thread that stays inside a probe is as still as a held one, for as long as it does stay. */
static struct pi_thread_copy *copy_thread(struct pi_snapshot *snapshot, struct pi_untimed *untimed,
                                          struct pi_thread *thread, bool ending) {
  struct pi_thread_copy *copy;
  uintptr_t stuck_at;
  do {
    stuck_at = pi_hold_thread(thread);
    copy = pi_copy_thread(thread, &snapshot->arena, ending);
  } while (pi_thread_moved(thread, stuck_at));
  snapshot->caught_in_probe |= stuck_at != 0;
  snapshot->others_running |= !thread->ended && thread != pi_self && !pi_is_idle_worker(thread);
  for (const struct pi_unit_record *unit = pi_sites.units; thread->inline_counters && unit;
       unit = unit->next)
    if (thread->inline_counters[unit->counters_index])
      add_inline_counters(
          snapshot, untimed, unit, thread,
          pi_inline_read(unit, thread->inline_counters[unit->counters_index], &snapshot->arena));
  return copy;
}

static void add_counts_of_no_thread(struct pi_snapshot *snapshot, struct pi_untimed *untimed) {
  for (const struct pi_unit_record *unit = pi_sites.units; unit; unit = unit->next)
    if (unit->loaded && unit->counter_count)
      add_inline_counters(snapshot, untimed, unit, NULL,
                          pi_inline_read(unit, unit->loaded->counters, &snapshot->arena));
  PI_FOR_EACH(const struct pi_unit_counts, counts, &pi_stray_sums.units) {
    add_inline_counters(snapshot, untimed, counts->entry.owner, NULL, counts->counters);
  }
  pi_copy_pieces(&snapshot->pieces, &snapshot->arena, &pi_stray_sums.pieces, 0);
  pi_copy_pieces(&snapshot->pieces, &snapshot->arena, &snapshot->inline_sums.pieces, 0);
}

static void add_unmeasured_calls(struct pi_snapshot *snapshot, const struct pi_untimed *untimed) {
  for (const struct pi_site *site = pi_sites.newest; site; site = site->older) {
    uint64_t calls = site->off ? 0 : pi_site_unmeasured_calls(site);
    if (!calls || pi_has_counted_calls(untimed, site))
      continue;
    pi_site_row(&snapshot->sites, &snapshot->arena, site, NULL)->sums.calls += calls;
    if (pi_is_counted_only(untimed, site->function))
      continue;
    snapshot->unmeasured_calls += calls;
    pi_add_unmeasured_callpath(snapshot, site->function, calls);
  }
}

static void add_probe_time(struct pi_snapshot *snapshot, const struct pi_thread_copy *copy) {
  int64_t ns =
      (int64_t)(pi_clock_ns(&snapshot->clock, (int64_t)copy->probe_time) - copy->overhead_wait_ns);
  snapshot->probes_ns += ns > 0 ? (uint64_t)ns : 0;
  if (ns > (int64_t)snapshot->most_probes_ns)
    snapshot->most_probes_ns = (uint64_t)ns;
  snapshot->switched_off_calls += copy->switched_off_calls;
}

void pi_snapshot_take(struct pi_snapshot *snapshot, bool ending) {
  PI_CHECK(pi_holds_lock());
  snapshot->functions = snapshot->sites = snapshot->callpaths = snapshot->pieces = snapshot->lines =
      snapshot->values = snapshot->recursions = (struct pi_table)PI_EMPTY_TABLE;
  snapshot->unseen_percent = -1;
  snapshot->inline_sums = (struct pi_inline_sums)PI_EMPTY_INLINE_SUMS;
  struct pi_untimed untimed = PI_NOTHING_UNTIMED;
  if (ending)
    pi_hold_threads();
  struct pi_thread_copy **link = &snapshot->threads;
  for (struct pi_thread *thread = pi_threads; thread; thread = thread->next) {
    *link = copy_thread(snapshot, &untimed, thread, ending);
    link = &(*link)->next;
    if (!ending)
      pi_release_thread(thread);
    pi_thread_refresh_name(thread);
  }
  add_counts_of_no_thread(snapshot, &untimed);
  snapshot->clock = pi_clock_now(PI_QUICK_BASELINE_NS);
  for (struct pi_thread_copy *copy = snapshot->threads; copy && pi_options.sample;
       copy = copy->next)
    pi_add_estimates(copy, &snapshot->arena);
  pi_untimed_decide(&untimed, snapshot);
  for (struct pi_thread_copy *copy = snapshot->threads; copy; copy = copy->next) {
    pi_add_thread_rows(snapshot, &untimed, copy);
    add_probe_time(snapshot, copy);
  }
  snapshot->probes_cure = pi_cure_for_probes(snapshot->threads);
  add_unmeasured_calls(snapshot, &untimed);
  pi_add_lines(snapshot);
  pi_finish_rows(snapshot);
}
