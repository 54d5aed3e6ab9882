#include "runtime/output/snapshot.h"

#include "runtime/measuring.h"

static const struct pi_site_description unmeasured_name = {
    .name = "[unmeasured]", .symbol = "[unmeasured]", .file = ""};
static const struct pi_function unmeasured = {.description = &unmeasured_name};

static struct pi_thread *held;

struct pi_function_row *pi_snapshot_function(struct pi_snapshot *snapshot,
                                             const struct pi_function *function) {
  return pi_table_get(&snapshot->functions, &snapshot->arena, function, 0,
                      sizeof(struct pi_function_row));
}

struct pi_chain_row *pi_snapshot_chain(struct pi_snapshot *snapshot, struct pi_chain_row *caller,
                                       const struct pi_function *function) {
  struct pi_chain_row *row =
      pi_table_get(&snapshot->chains, &snapshot->arena, caller, (uintptr_t)function, sizeof *row);
  if (!row->id)
    row->id = snapshot->chains.count;
  return row;
}

struct pi_sums *pi_snapshot_tally(struct pi_snapshot *snapshot, const struct pi_site *site,
                                  uint64_t key) {
  struct pi_tally_row *row =
      pi_table_get(&snapshot->tallies, &snapshot->arena, site, key, sizeof *row);
  return &row->sums;
}

void pi_snapshot_add_site(struct pi_snapshot *snapshot, const struct pi_site *site,
                          const struct pi_thread *thread, const struct pi_sums *sums) {
  uint64_t key = !thread ? PI_UNKNOWN_THREAD : thread->summed ? PI_OTHER_THREADS : thread->index;
  struct pi_site_row *row =
      pi_table_get(&snapshot->sites, &snapshot->arena, site, key, sizeof *row);
  row->thread_name = thread && !thread->summed ? thread->name : "";
  pi_sums_add(&row->sums, &snapshot->arena, sums);
  pi_sums_add(&pi_snapshot_function(snapshot, site->function)->sums, &snapshot->arena, sums);
  snapshot->calls += sums->calls;
}

static void add_tallies(struct pi_snapshot *snapshot, const struct pi_table *tallies,
                        uint32_t lost_terms) {
  PI_FOR_EACH(const struct pi_tally, tally, tallies) {
    const struct pi_site *site = tally->entry.owner;
    if (tally->entry.key == PI_DISTINCT_PATHS_KEY)
      continue;
    struct pi_sums *sums = pi_snapshot_tally(snapshot, site, tally->entry.key);
    sums->calls += tally->count;
    sums->lost_terms |= lost_terms;
    for (unsigned i = 0; site->walked && i < pi_measuring.width; i++)
      pi_sums_add_figure(sums, &snapshot->arena, i, tally->figures[i]);
  }
}

/* The owner of `counters` may be adding to them, with plain stores of whole words. */
__attribute__((no_sanitize("thread"))) static void
add_inline_counters(struct pi_snapshot *snapshot, const struct pi_unit_record *unit,
                    const struct pi_thread *thread, const uint64_t *counters) {
  const unsigned counts_calls = PI_COUNT_ONLY | PI_PROFILE_FUNCTION;
  for (const struct pi_site *site = unit->sites; site < unit->sites + unit->site_count; site++) {
    if (site->off || (site->description.profile & counts_calls) != counts_calls)
      continue;
    struct pi_sums sums = {.calls = counters[site->description.calls_counter]};
    if (sums.calls)
      pi_snapshot_add_site(snapshot, site, thread, &sums);
  }
  pi_inline_add(&snapshot->inline_sums, &snapshot->arena, unit, counters);
}

static void add_thread(struct pi_snapshot *snapshot, struct pi_thread *thread, bool ending) {
  snapshot->others_running |= !thread->ended && thread != pi_self;
  pi_thread_hold(held = thread);
  if (thread->root)
    pi_snapshot_calls(snapshot, thread, ending);
  add_tallies(snapshot, &thread->tallies, pi_thread_lost_terms(thread));
  for (const struct pi_unit_record *unit = pi_sites.units; unit; unit = unit->next)
    if (thread->inline_counters && thread->inline_counters[unit->counters_index])
      add_inline_counters(snapshot, unit, thread, thread->inline_counters[unit->counters_index]);
  pi_snapshot_let_go();
  pi_thread_refresh_name(thread);
}

void pi_snapshot_let_go(void) {
  if (held)
    pi_thread_release(held);
  held = NULL;
}

static void add_bare_calls(struct pi_snapshot *snapshot) {
  for (const struct pi_site *site = pi_sites.newest; site; site = site->older) {
    struct pi_sums sums = {.calls = site->off ? 0 : pi_site_bare_calls(site)};
    if (!sums.calls)
      continue;
    snapshot->bare_calls += sums.calls;
    pi_snapshot_add_site(snapshot, site, NULL, &sums);
    struct pi_chain_row *heading = pi_snapshot_chain(snapshot, &snapshot->root, &unmeasured);
    pi_snapshot_chain(snapshot, heading, site->function)->sums.calls += sums.calls;
  }
}

static void add_counts_of_no_thread(struct pi_snapshot *snapshot) {
  for (const struct pi_unit_record *unit = pi_sites.units; unit; unit = unit->next)
    if (unit->loaded && unit->counter_count)
      add_inline_counters(snapshot, unit, NULL, unit->loaded->counters);
  PI_FOR_EACH(const struct pi_unit_counts, counts, &pi_stray_sums.units) {
    add_inline_counters(snapshot, counts->entry.owner, NULL, counts->counters);
  }
  add_tallies(snapshot, &pi_stray_sums.tallies, 0);
  add_bare_calls(snapshot);
}

/* Callees are newer than their callers, so each row is complete before it is added to the next. */
static void sum_up_chains(struct pi_snapshot *snapshot) {
  PI_FOR_EACH(struct pi_chain_row, row, &snapshot->chains) {
    struct pi_chain_row *caller = (struct pi_chain_row *)row->entry.owner;
    pi_sums_include(&row->sums, &snapshot->arena, &row->sums, PI_SELF);
    pi_sums_include(&caller->sums, &snapshot->arena, &row->sums, PI_INCLUSIVE);
  }
}

void pi_snapshot_take(struct pi_snapshot *snapshot, bool ending) {
  snapshot->functions = snapshot->sites = snapshot->chains = snapshot->tallies =
      (struct pi_table)PI_EMPTY_TABLE;
  snapshot->inline_sums = (struct pi_inline_sums)PI_EMPTY_INLINE_SUMS;
  for (struct pi_thread *thread = pi_threads; thread; thread = thread->next)
    add_thread(snapshot, thread, ending);
  add_counts_of_no_thread(snapshot);
  add_tallies(snapshot, &snapshot->inline_sums.tallies, 0);
  PI_FOR_EACH(struct pi_tally_row, row, &snapshot->tallies) {
    pi_sums_cover_self(&row->sums);
  }
  PI_FOR_EACH(struct pi_function_row, row, &snapshot->functions) {
    pi_sums_cover_self(&row->sums);
  }
  sum_up_chains(snapshot);
  snapshot->clock = pi_clock_now(PI_QUICK_BASELINE_NS);
}
