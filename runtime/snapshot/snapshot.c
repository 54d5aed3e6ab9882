#include "runtime/snapshot/snapshot.h"

#include "runtime/base/kernel.h"
#include "runtime/base/lock.h"
#include "runtime/base/options.h"
#include "runtime/record/hold.h"
#include "runtime/snapshot/cure.h"
#include "runtime/snapshot/estimate.h"
#include "runtime/snapshot/lines.h"
#include "runtime/snapshot/thread_rows.h"

#include <string.h>

enum {
  SITES_AT_ONCE = 256 /* that are read before others get a chance at the lock */
};

/* One copy of a unit's inline counters. */
struct counts {
  const struct pi_unit_record *unit;
  const struct pi_thread *thread; /* may be null */
  const uint64_t *counters;
  struct counts *next;
};

struct taker {
  struct pi_snapshot *snapshot;
  enum pi_snapshot_kind kind;
  struct counts *counts, **counts_end;
  struct pi_table unmeasured;
  uint64_t time;
  bool is_other; /* the thread in hand is alive, and not the writer */
};

static void lend_lock(const struct taker *taker) {
  if (taker->kind != PI_LAST_SNAPSHOT)
    pi_lock_lend();
}

/* The owner may be adding to them, with plain stores of whole words. */
__attribute__((no_sanitize("thread"))) static void note_counts(struct taker *taker,
                                                               struct counts counts) {
  struct pi_arena *arena = &taker->snapshot->arena;
  if (taker->kind != PI_LAST_SNAPSHOT) {
    uint64_t *copy = PI_NEW(arena, uint64_t, counts.unit->counter_count);
    for (size_t i = 0; i < counts.unit->counter_count; i++)
      if (counts.counters[i])
        copy[i] = counts.counters[i];
    counts.counters = copy;
  }
  *taker->counts_end = pi_arena_copy(arena, &counts, sizeof counts);
  taker->counts_end = &(*taker->counts_end)->next;
}

static void read_inline_counters(struct taker *taker, const struct pi_thread *thread) {
  pi_lock_take_back();
  for (const struct pi_unit_record *unit = pi_sites.units; unit; unit = unit->next) {
    const uint64_t *counters =
        thread->inline_counters ? thread->inline_counters[unit->counters_index] : NULL;
    if (!counters)
      continue;
    counters = pi_inline_read(unit, counters, &taker->snapshot->arena);
    note_counts(taker, (struct counts){unit, thread, .counters = counters});
    lend_lock(taker);
    pi_lock_take_back();
  }
  lend_lock(taker);
}

/* A thread that stays inside a probe is as still as a held one, for as long as it does stay. */
static struct pi_thread_copy *copy_held_thread(struct taker *taker, struct pi_thread *thread) {
  struct pi_thread_copy *copy;
  struct pi_cut cut;
  uintptr_t stuck_at;
  do {
    stuck_at = pi_hold_thread(thread);
    pi_cut_held_thread(&cut, thread);
    copy = pi_copy_thread(&cut, &taker->snapshot->arena, true);
  } while (pi_thread_moved(thread, stuck_at));
  taker->snapshot->caught_in_probe |= stuck_at != 0;
  taker->snapshot->others_running |= taker->is_other && !cut.is_idle_worker;
  taker->time = pi_time();
  read_inline_counters(taker, thread);
  return copy;
}

static struct pi_thread_copy *copy_running_thread(struct taker *taker, struct pi_thread *thread) {
  struct pi_snapshot *snapshot = taker->snapshot;
  struct pi_cut *cut = pi_cut_running_thread(thread, taker->kind == PI_KEPT_SNAPSHOT);
  taker->time = pi_time();
  read_inline_counters(taker, thread);
  if (!cut || !pi_cut_complete(cut))
    snapshot->arena.exhausted();
  snapshot->caught_in_probe |= cut && cut->is_in_probe;
  snapshot->others_running |= taker->is_other && cut && !cut->is_idle_worker;
  struct pi_thread_copy *copy = pi_copy_thread(cut, &snapshot->arena, false);
  pi_cut_free();
  return copy;
}

/* Another thread's name is in /proc, which is too slow to read with the lock. But ThreadSanitizer
 * takes a descriptor that is reused without it for a race. */
static void refresh_name(const struct taker *taker, struct pi_thread *thread) {
  if (!taker->is_other || PI_SANITIZED) {
    pi_thread_refresh_name(thread);
    return;
  }
  struct pi_thread stand_in = {.id = thread->id};
  lend_lock(taker);
  pi_thread_refresh_name(&stand_in);
  pi_lock_take_back();
  if (*stand_in.name && !thread->ended && thread->id == stand_in.id)
    memcpy(thread->name, stand_in.name, sizeof thread->name);
}

static void copy_threads(struct taker *taker) {
  struct pi_snapshot *snapshot = taker->snapshot;
  struct pi_thread_copy **link = &snapshot->threads;
  if (taker->kind == PI_LAST_SNAPSHOT)
    pi_hold_threads();
  for (struct pi_thread *thread = pi_threads; thread; thread = thread->next) {
    taker->is_other = !thread->ended && thread != pi_self;
    refresh_name(taker, thread);
    lend_lock(taker);
    *link =
        (taker->kind == PI_LAST_SNAPSHOT ? copy_held_thread : copy_running_thread)(taker, thread);
    link = &(*link)->next;
    pi_lock_take_back();
  }
}

/* What a unit that is unloaded has counted moves to the stray sums, so none may be in between. */
static void read_counts_of_no_thread(struct taker *taker) {
  struct pi_snapshot *snapshot = taker->snapshot;
  for (const struct pi_unit_record *unit = pi_sites.units; unit; unit = unit->next)
    if (unit->loaded && unit->counter_count)
      note_counts(taker,
                  (struct counts){unit, .counters = pi_inline_read(unit, unit->loaded->counters,
                                                                   &snapshot->arena)});
  PI_FOR_EACH(const struct pi_unit_counts, counts, &pi_stray_sums.units) {
    note_counts(taker, (struct counts){counts->entry.owner, .counters = counts->counters});
  }
  pi_copy_pieces(&snapshot->pieces, &snapshot->arena, &pi_stray_sums.pieces);
}

/* They are in the sites' slots, which go when a unit is unloaded. */
static void read_unmeasured_calls(struct taker *taker) {
  size_t count = 0;
  for (const struct pi_site *site = pi_sites.newest; site; site = site->older) {
    pi_count_unmeasured_calls(&taker->unmeasured, &taker->snapshot->arena, site,
                              pi_site_unmeasured_calls(site));
    if (++count % SITES_AT_ONCE == 0) {
      lend_lock(taker);
      pi_lock_take_back();
    }
  }
}

static void add_unmeasured_calls(struct pi_snapshot *snapshot, const struct pi_untimed *untimed,
                                 const struct pi_table *unmeasured) {
  PI_FOR_EACH(const struct pi_unmeasured, row, unmeasured) {
    const struct pi_site *site = row->entry.owner;
    uint64_t calls = row->calls;
    if (pi_has_counted_calls(untimed, site))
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

uint64_t pi_snapshot_take(struct pi_snapshot *snapshot, enum pi_snapshot_kind kind) {
  PI_CHECK(pi_holds_lock());
  snapshot->functions = snapshot->sites = snapshot->callpaths = snapshot->pieces = snapshot->lines =
      snapshot->values = snapshot->recursions = (struct pi_table)PI_EMPTY_TABLE;
  snapshot->unseen_percent = -1;
  snapshot->inline_sums = (struct pi_inline_sums)PI_EMPTY_INLINE_SUMS;
  struct taker taker = {snapshot, kind, .counts_end = &taker.counts, .unmeasured = PI_EMPTY_TABLE,
                        .time = pi_time()};
  copy_threads(&taker);
  read_counts_of_no_thread(&taker);
  pi_add_lines(snapshot);
  read_unmeasured_calls(&taker);
  lend_lock(&taker);
  struct pi_untimed untimed = PI_NOTHING_UNTIMED;
  for (const struct counts *each = taker.counts; each; each = each->next) {
    pi_untimed_count(&untimed, snapshot, each->unit, each->thread, each->counters);
    pi_inline_add(&snapshot->inline_sums, &snapshot->arena, each->unit, each->counters);
  }
  snapshot->clock = pi_clock_now(PI_QUICK_BASELINE_NS);
  for (struct pi_thread_copy *copy = snapshot->threads; copy && pi_options.sample;
       copy = copy->next)
    pi_add_estimates(copy, &snapshot->arena);
  pi_untimed_decide(&untimed, snapshot);
  for (struct pi_thread_copy *copy = snapshot->threads; copy; copy = copy->next) {
    pi_add_thread_rows(snapshot, &untimed, copy);
    add_unmeasured_calls(snapshot, &untimed, &copy->unmeasured);
    add_probe_time(snapshot, copy);
  }
  snapshot->probes_cure = pi_cure_for_probes(snapshot->threads);
  add_unmeasured_calls(snapshot, &untimed, &taker.unmeasured);
  pi_finish_rows(snapshot);
  return taker.time;
}

void pi_snapshot_end(void) {
  pi_cut_free();
  pi_lock_take_back();
  pi_release_threads();
}
