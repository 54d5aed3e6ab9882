#include "runtime/snapshot/thread_rows.h"

#include "runtime/base/options.h"
#include "runtime/snapshot/estimate.h"

struct adder {
  struct pi_snapshot *snapshot;
  struct pi_arena *arena;
  const struct pi_untimed *untimed;
  struct pi_thread_copy *thread;
};

static bool is_counted_only(const struct adder *adder, const struct pi_callpath_copy *copy) {
  return pi_is_counted_only(adder->untimed, pi_callpath_site(copy->callpath)->function);
}

static void pass_up_raise(struct adder *adder, struct pi_callpath_copy *above, unsigned measure,
                          pi_wide amount) {
  if (!above || !amount)
    return;
  if (!above->raised)
    above->raised = PI_NEW(adder->arena, pi_wide, pi_measure_count());
  above->raised[measure] += amount;
}

/* Its cost becomes its caller's own. */
static void fold_into_caller(struct adder *adder, struct pi_callpath_copy *copy) {
  struct pi_callpath_copy *caller = pi_copy_of(adder->thread, copy->callpath->entry.owner);
  if (!caller)
    return;
  pi_sums_add_side(&caller->sums, adder->arena, &copy->sums, PI_SELF);
  caller->sums.has_inherited = true;
  for (unsigned i = 0; copy->raised && i < pi_measure_count(); i++)
    pass_up_raise(adder, caller, i, copy->raised[i]);
}

/* Noise in what is subtracted can leave a self total below zero. It is raised to zero, and the
 * callers' inclusive figures rise with it, so that no caller costs less than its callees. */
static void clamp(struct adder *adder, struct pi_callpath_copy *copy) {
  const struct pi_callpath *callpath = copy->callpath;
  bool recursive = pi_is_recursive(callpath);
  struct pi_callpath_copy *above =
      pi_copy_of(adder->thread, recursive ? callpath->folded_into : callpath->entry.owner);
  pi_wide *self = pi_sums_figures(&copy->sums, adder->arena, PI_SELF, PI_VALUE);
  for (unsigned i = 0; i < pi_measure_count(); i++) {
    pi_wide raised = pi_needs_clamp(&copy->sums, self[i], 0, i) ? -self[i] : 0;
    self[i] += raised;
    raised += copy->raised ? copy->raised[i] : 0;
    pi_sums_add_to(&copy->sums, adder->arena, PI_INCLUSIVE, PI_VALUE, i, recursive ? 0 : raised);
    pass_up_raise(adder, above, i, raised);
  }
}

/* A counted-only call path has its caller's row, so that its callees hang there. */
static struct pi_callpath_row *row_of(struct adder *adder, const struct pi_callpath_copy *copy) {
  const struct pi_callpath *callpath = copy->callpath;
  if (pi_is_recursive(callpath))
    return pi_copy_of(adder->thread, callpath->folded_into)->row;
  const struct pi_callpath_copy *caller = pi_copy_of(adder->thread, callpath->entry.owner);
  struct pi_callpath_row *above =
      caller ? caller->row
             : pi_heading_row(adder->snapshot, adder->thread->thread, callpath->entry.owner);
  return is_counted_only(adder, copy)
             ? above
             : pi_callpath_row(adder->snapshot, above, pi_callpath_site(callpath)->function);
}

static struct pi_site_row *site_row(struct adder *adder, const struct pi_site *site) {
  return pi_site_row(&adder->snapshot->sites, adder->arena, site, adder->thread->thread);
}

static void add_recursion(struct adder *adder, const struct pi_callpath_copy *copy) {
  const struct pi_callpath_row *caller =
      pi_copy_of(adder->thread, copy->callpath->entry.owner)->row;
  struct pi_recursion_row *row =
      pi_table_get(&adder->snapshot->recursions, adder->arena,
                   pi_callpath_site(copy->callpath)->function, caller->entry.key, sizeof *row);
  row->calls += copy->sums.calls;
  copy->row->recursive_calls += copy->sums.calls;
}

static void add_rows(struct adder *adder, struct pi_callpath_copy *copy) {
  const struct pi_site *site = pi_callpath_site(copy->callpath);
  copy->row = row_of(adder, copy);
  if (site->off || copy->only_borrowed) /* off: its callee turned out to count for itself */
    return;
  struct pi_sums sums = {.calls = copy->sums.calls};
  if (!is_counted_only(adder, copy)) {
    sums = copy->sums;
    copy->row->sums.calls += sums.calls;
    copy->row->sums.sampled |= sums.sampled;
    pi_sums_add_side(&copy->row->sums, adder->arena, &sums, PI_SELF);
    if (sums.calls && pi_is_recursive(copy->callpath))
      add_recursion(adder, copy);
    if (pi_options.sample)
      pi_add_callpath_errors(adder->thread, copy, adder->arena);
  }
  if (pi_has_counted_calls(adder->untimed, site))
    sums.calls = 0;
  pi_sums_add(&site_row(adder, site)->sums, adder->arena, &sums);
}

static void add_slowest(struct adder *adder, struct pi_slowest *into,
                        const struct pi_slowest *from) {
  for (unsigned i = 0; i < from->count; i++) {
    struct pi_slow_call *call = pi_slowest_add(into, adder->arena, from->calls[i]);
    if (call)
      call->thread = adder->thread;
  }
}

static void add_site(struct adder *adder, const struct pi_site_copy *from) {
  const struct pi_site *site = from->entry.owner;
  if (!from->durations.buckets || site->off || pi_is_counted_only(adder->untimed, site->function))
    return;
  struct pi_site_row *row = site_row(adder, site);
  pi_durations_merge(&row->durations, adder->arena, &from->durations);
  row->sums.items += site->description.profile & PI_HAS_ITEMS ? from->items : 0;
  struct pi_slowest_lists *slowest = &pi_function_row(adder->snapshot, site)->slowest;
  add_slowest(adder, &slowest->ever, &from->slowest.ever);
  add_slowest(adder, &slowest->since_snapshot, &from->slowest.since_snapshot);
}

static void add_value(struct adder *adder, struct pi_value_row *from) {
  if (from->site->off)
    return;
  struct pi_value_row *row = pi_table_get(&adder->snapshot->values, adder->arena,
                                          from->site->function, from->entry.key, sizeof *row);
  row->site = from->site;
  if (!(from->site->description.profile & PI_HAS_ITEMS))
    from->sums.items = 0;
  pi_sums_add(&row->sums, adder->arena, &from->sums);
  pi_durations_merge(&row->durations, adder->arena, &from->durations);
}

/* A call that goes on after a fork, or on another thread, has time but is not counted again. */
static bool is_only_borrowed(const struct pi_callpath_copy *copy) {
  return !copy->sums.calls && !pi_is_recursive(copy->callpath) &&
         !pi_sums_read(&copy->sums, PI_INCLUSIVE, PI_VALUE)[0];
}

void pi_add_thread_rows(struct pi_snapshot *snapshot, const struct pi_untimed *untimed,
                        struct pi_thread_copy *thread) {
  struct adder adder = {snapshot, &snapshot->arena, untimed, thread};
  struct pi_callpath_copy *first = thread->callpaths, *end = first + thread->callpath_count;
  for (struct pi_callpath_copy *copy = first; copy != end; copy++)
    copy->only_borrowed = copy->callpath && is_only_borrowed(copy);
  for (struct pi_callpath_copy *copy = end; copy-- != first;) { /* callees first */
    if (copy->callpath && is_counted_only(&adder, copy))
      fold_into_caller(&adder, copy);
    else if (copy->callpath && !pi_options.sample) /* raising callers would bias estimates */
      clamp(&adder, copy);
  }
  for (struct pi_callpath_copy *copy = first; copy != end; copy++)
    if (copy->callpath)
      add_rows(&adder, copy);
  PI_FOR_EACH(const struct pi_site_copy, from, &thread->by_site.sites) {
    add_site(&adder, from);
  }
  PI_FOR_EACH(struct pi_value_row, from, &thread->by_site.values) {
    add_value(&adder, from);
  }
  PI_FOR_EACH(const struct pi_piece_row, from, &thread->pieces) {
    struct pi_piece_row *row = pi_table_get(&snapshot->pieces, adder.arena, from->entry.owner,
                                            from->entry.key, sizeof *row);
    pi_sums_add(&row->sums, adder.arena, &from->sums);
  }
}
