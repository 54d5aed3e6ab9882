#include "runtime/snapshot/untimed.h"

#include "runtime/base/message.h"
#include "runtime/record/gate.h"

enum {
  /* Short calls with no timed caller keep their figures too, once they add up to this many long. */
  MOST_LOST_CALLS = 200
};

/* A function with untimed calls. Owner: the function. */
struct function {
  struct pi_entry entry;
  uint64_t calls, timed_calls;
  pi_wide time, preempted_ns;
  bool must_be_timed; /* one of its sites has measure=every */
  bool is_outermost;  /* it has long calls with no timed caller to take their cost */
  bool counted_only;
};

/* The owner of `counters` may be adding to them, with plain stores of whole words. */
__attribute__((no_sanitize("thread"))) void pi_untimed_count(struct pi_untimed *untimed,
                                                             struct pi_snapshot *snapshot,
                                                             const struct pi_unit_record *unit,
                                                             const struct pi_thread *thread,
                                                             const uint64_t *counters) {
  const unsigned only_counts = PI_COUNT_ONLY | PI_PROFILE_FUNCTION;
  for (const struct pi_site *site = unit->sites; site < unit->sites + unit->site_count; site++) {
    uint64_t rounds = site->description.profile & PI_COUNTS_ROUNDS && !site->off
                          ? counters[site->description.calls_counter + 1]
                          : 0;
    if (rounds)
      pi_site_row(&snapshot->sites, &snapshot->arena, site, thread)->sums.items += rounds;
    if (!pi_is_gated(site) && (site->description.profile & only_counts) != only_counts)
      continue;
    const uint64_t *counter = counters + site->description.calls_counter;
    uint64_t calls = pi_is_gated(site) ? pi_gated_calls(counter) : *counter;
    if (site->filtered)
      snapshot->switched_off_calls += calls;
    else if (calls && !site->off)
      pi_site_row(&untimed->counts, &snapshot->arena, site, thread)->sums.calls += calls;
  }
}

/* A gate is marked before it first closes. So if a site has no mark now, its call paths, which were
 * copied earlier, have all its calls. */
static void take_counts(struct pi_untimed *untimed, struct pi_snapshot *snapshot,
                        const struct pi_site_row *counted) {
  const struct pi_site *site = counted->entry.owner;
  struct pi_arena *arena = &snapshot->arena;
  if (pi_is_gated(site) && !pi_has_counted_calls(untimed, site))
    return;
  struct pi_site_row *row =
      pi_table_get(&snapshot->sites, arena, site, counted->entry.key, sizeof *row);
  row->thread_name = counted->thread_name;
  row->sums.calls += counted->sums.calls;
  struct function *function =
      pi_table_get(&untimed->functions, arena, site->function, 0, sizeof *function);
  function->calls += counted->sums.calls;
}

static bool are_long(const struct pi_snapshot *snapshot, pi_wide time, pi_wide preempted_ns,
                     uint64_t calls) {
  return calls &&
         pi_clock_ns(&snapshot->clock, time) - preempted_ns >= (pi_wide)calls * PI_ALWAYS_TIMED_NS;
}

static void add_timed_calls(struct pi_untimed *untimed, const struct pi_snapshot *snapshot,
                            const struct pi_callpath_copy *copy) {
  const struct pi_site *site = pi_callpath_site(copy->callpath);
  struct function *function = pi_table_find(&untimed->functions, site->function, 0);
  if (!function)
    return;
  const pi_wide *figures = pi_sums_read(&copy->sums, PI_INCLUSIVE, PI_VALUE);
  function->calls += pi_has_counted_calls(untimed, site) ? 0 : copy->sums.calls;
  function->timed_calls += copy->sums.calls;
  function->time += figures[0];
  pi_wide preempted_ns = figures[pi_wait_measure(PI_PREEMPTED)];
  function->preempted_ns += preempted_ns;
  function->must_be_timed |= !pi_is_gated(site);
  const struct pi_callpath *caller = copy->callpath->entry.owner;
  uint64_t calls = copy->sums.calls < MOST_LOST_CALLS ? copy->sums.calls : MOST_LOST_CALLS;
  function->is_outermost |=
      !caller->entry.owner && are_long(snapshot, figures[0], preempted_ns, calls);
}

/* One that turned long keeps its figures if the timed calls alone show that all average enough. */
static void decide(struct function *function, struct pi_snapshot *snapshot) {
  function->counted_only =
      !function->must_be_timed && !function->is_outermost && function->calls &&
      !are_long(snapshot, function->time, function->preempted_ns, function->calls);
  if (function->counted_only || function->must_be_timed || function->calls <= function->timed_calls)
    return;
  pi_add_unmeasured_callpath(snapshot, function->entry.owner,
                             function->calls - function->timed_calls);
  pi_note("some functions were too short to time for a while; those calls are under " PI_UNMEASURED
          " in callpaths.csv, and their cost is in the callers; measure=every times them all");
}

void pi_untimed_decide(struct pi_untimed *untimed, struct pi_snapshot *snapshot) {
  PI_FOR_EACH(const struct pi_site_row, counted, &untimed->counts) {
    const struct pi_site *site = counted->entry.owner;
    if (__atomic_load_n(&site->has_untimed_calls, __ATOMIC_SEQ_CST))
      pi_table_get(&untimed->sites, &snapshot->arena, site, 0, sizeof(struct pi_entry));
  }
  PI_FOR_EACH(const struct pi_site_row, counted, &untimed->counts) {
    take_counts(untimed, snapshot, counted);
  }
  for (const struct pi_thread_copy *thread = snapshot->threads; thread; thread = thread->next)
    for (size_t i = 0; untimed->functions.count && i < thread->callpath_count; i++)
      if (thread->callpaths[i].callpath)
        add_timed_calls(untimed, snapshot, &thread->callpaths[i]);
  PI_FOR_EACH(struct function, function, &untimed->functions) {
    decide(function, snapshot);
  }
}

bool pi_has_counted_calls(const struct pi_untimed *untimed, const struct pi_site *site) {
  return pi_table_find(&untimed->sites, site, 0) != NULL;
}

bool pi_is_counted_only(const struct pi_untimed *untimed, const struct pi_function *function) {
  const struct function *found = pi_table_find(&untimed->functions, function, 0);
  return found && found->counted_only;
}
