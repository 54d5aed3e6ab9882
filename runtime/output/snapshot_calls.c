/* One thread's arcs and open calls, into a snapshot. */
#include "runtime/output/snapshot.h"

#include "runtime/probes/probe.h"
#include "runtime/probes/regions.h"
#include "runtime/probes/walks.h"

#include <string.h>

static const struct pi_site_description overflow_name = {
    .name = "[other call paths]", .symbol = "[other call paths]", .file = ""};
static const struct pi_function overflow = {.description = &overflow_name};

struct copy {
  const struct pi_arc *arc; /* null if a signal handler jumped away while the arc was made */
  struct pi_sums sums;
  pi_wide *raised; /* for each measure, what was added below it to keep self figures from < 0 */
  pi_wide *excess; /* for each measure, how far its callees' estimates are to come down */
  struct pi_chain_row *chain;
};

struct reader {
  struct pi_snapshot *snapshot;
  struct pi_thread *thread;
  struct pi_arena *arena;
  struct copy *copies; /* by the arc's index */
  size_t count;
  uint32_t lost_terms; /* for the open calls */
  uint64_t now[PI_MAX_WIDTH], real_time;
};

/* Null for the root and for the context of call paths past the limit. */
static struct copy *copy_of(const struct reader *reader, const struct pi_arc *arc) {
  return arc->activity ? &reader->copies[arc->index] : NULL;
}

static bool is_folded(const struct reader *reader, const struct pi_arc *arc) {
  return arc->context != arc && arc->context != reader->thread->overflow;
}

static void add_to(struct reader *reader, struct copy *copy, enum pi_side side, enum pi_part part,
                   unsigned measure, pi_wide amount) {
  if (copy)
    pi_sums_figures(&copy->sums, reader->arena, side, part)[measure] += amount;
}

/* The readings for the thread's open calls. Our own are from before the runtime set to work. */
static void read_now(struct reader *reader) {
  struct pi_thread *thread = reader->thread;
  reader->lost_terms = pi_thread_lost_terms(thread);
  if (!thread->top->depth)
    return;
  if (thread->paused) {
    memcpy(reader->now, thread->paused->readings, sizeof reader->now);
  } else {
    reader->now[0] = pi_time();
    reader->lost_terms |= ~pi_counters_peek(&thread->counters, reader->now + 1);
  }
  reader->real_time = reader->now[0];
  for (unsigned i = 0; i < pi_measuring.width; i++)
    reader->now[i] -= thread->bias[i] + thread->skipped * pi_measuring.costs.skipped[i];
}

static void copy_arcs(struct reader *reader) {
  reader->count = reader->thread->arcs.count;
  reader->copies = PI_NEW(reader->arena, struct copy, reader->count);
  PI_FOR_EACH(const struct pi_arc, arc, &reader->thread->arcs) {
    struct copy *copy = &reader->copies[arc->index];
    copy->arc = arc;
    copy->sums.calls = arc->calls;
    copy->sums.lost_terms = pi_thread_lost_terms(reader->thread);
    for (unsigned i = 0; i < pi_measuring.width; i++) {
      uint64_t inclusive = arc->figures[i].inclusive;
      pi_sums_add_figure(&copy->sums, reader->arena, i,
                         (struct pi_figure){inclusive, inclusive + arc->figures[i].to_self});
    }
  }
}

static void add_estimates(struct reader *reader, struct copy *copy) {
  const struct pi_arc *arc = copy->arc;
  if (arc->context == arc->entry.owner && is_folded(reader, arc))
    return; /* a function that calls itself gains what it loses, whatever the estimate */
  struct copy *caller = copy_of(reader, arc->entry.owner);
  for (unsigned i = 0; i < pi_measuring.width; i++) {
    struct pi_estimate estimate = pi_sample_estimate(arc, i);
    pi_wide amounts[PI_PARTS] = {estimate.unseen, estimate.variance, estimate.slack};
    for (enum pi_part part = 0; part < PI_PARTS; part++) {
      add_to(reader, is_folded(reader, arc) ? NULL : copy, PI_INCLUSIVE, part, i, amounts[part]);
      add_to(reader, copy, PI_SELF, part, i, amounts[part]);
      add_to(reader, caller, PI_SELF, part, i, part == PI_VALUE ? -amounts[part] : amounts[part]);
    }
  }
}

/* Instrumented code stores this whole word outside any probe, so a held thread may change it. */
__attribute__((no_sanitize("thread"), noinline)) static uint64_t
partial_path(const struct pi_frame *frame) {
  return frame->token.partial_path;
}

/* `callee` is what the open call above this frame has cost so far, which the proxy lacks. */
static void close_walk(struct reader *reader, const struct pi_frame *frame,
                       const uint64_t *callee) {
  const struct pi_walk *walk = frame->walk;
  const struct pi_site *site = pi_arc_site(walk->arc);
  struct pi_sums *rows[PI_STRETCHES] = {0};
  if (walk->node)
    rows[PI_NODE] = pi_snapshot_tally(reader->snapshot, site, walk->node->entry.key);
  uint64_t key = partial_path(frame);
  if (key != PI_NO_PATH) {
    rows[PI_PATH] = pi_snapshot_tally(reader->snapshot, site, key);
    rows[PI_PATH]->calls++;
  }
  for (unsigned i = 0; i < pi_measuring.width; i++) {
    add_to(reader, copy_of(reader, walk->arc), PI_SELF, PI_VALUE, i,
           (int64_t)walk->proxy->figures[i].to_self);
    for (enum pi_stretch stretch = 0; stretch < PI_STRETCHES; stretch++) {
      if (!rows[stretch])
        continue;
      struct pi_figure progress = pi_walk_progress(walk, stretch, i, reader->now[i]);
      progress.self -= callee[i];
      rows[stretch]->lost_terms |= reader->lost_terms;
      pi_sums_add_figure(rows[stretch], &reader->snapshot->arena, i, progress);
    }
  }
}

/* Sets `weighted` to what the call has cost its caller so far. */
static void close_call(struct reader *reader, const struct pi_frame *frame, bool outermost,
                       bool traced, uint64_t *weighted) {
  const struct pi_arc *arc = pi_frame_arc(frame);
  struct copy *copy = &reader->copies[arc->index];
  struct copy *caller = copy_of(reader, pi_frame_arc(frame->caller));
  copy->sums.lost_terms |= reader->lost_terms;
  uint64_t elapsed[PI_MAX_WIDTH] = {0};
  for (unsigned i = 0; i < pi_measuring.width; i++) {
    elapsed[i] = reader->now[i] - frame->start[i];
    weighted[i] = elapsed[i] * frame->weight;
    pi_wide amount = (int64_t)weighted[i];
    add_to(reader, outermost ? copy : NULL, PI_INCLUSIVE, PI_VALUE, i, amount);
    add_to(reader, copy, PI_SELF, PI_VALUE, i, amount);
    add_to(reader, caller, PI_SELF, PI_VALUE, i, -amount);
    elapsed[i] += pi_carried(frame)[i];
  }
  if (frame->weight)
    pi_durations_add(&pi_snapshot_function(reader->snapshot, pi_arc_site(arc)->function)->durations,
                     &reader->snapshot->arena, pi_duration(elapsed[0]), frame->weight);
  struct pi_trace *trace = reader->thread->trace;
  if (traced && pi_trace_add(trace, frame, pi_measuring.width, reader->real_time, elapsed))
    pi_trace_flush(reader->thread, false);
}

/* Owner: the activity. */
struct open_function {
  struct pi_entry entry;
  uint64_t calls;
};

static void close_open_calls(struct reader *reader, bool ending, bool traced) {
  struct pi_table open = PI_EMPTY_TABLE;
  for (const struct pi_frame *frame = reader->thread->top; frame->depth; frame = frame->caller) {
    struct open_function *function =
        pi_table_get(&open, reader->arena, frame->arc->activity, 0, sizeof *function);
    function->calls++;
  }
  uint64_t callee[PI_MAX_WIDTH] = {0};
  for (const struct pi_frame *frame = reader->thread->top; frame->depth; frame = frame->caller) {
    struct open_function *function =
        pi_table_get(&open, reader->arena, frame->arc->activity, 0, sizeof *function);
    if (ending && pi_is_region(frame))
      pi_report_open_region(frame);
    if (pi_frame_walks(frame))
      close_walk(reader, frame, callee);
    close_call(reader, frame, --function->calls == 0, traced, callee);
  }
}

static void close_with_trace(struct reader *reader) {
  struct pi_trace *trace = reader->thread->trace;
  trace->seeks_odp_thread = false; /* only the thread itself can ask */
  pi_trace_flush(reader->thread, false);
  trace->adding_open_calls = true;
  close_open_calls(reader, true, true);
  pi_trace_flush(reader->thread, true);
  trace->adding_open_calls = false;
  trace->has_open_calls = true;
}

/* A recursive call gives its own arc what it takes from the outer one. Under sampling either part
 * can be far below zero while their sum is exact, so they are joined before any is clamped. */
static void join_recursion(struct reader *reader, struct copy *copy) {
  const struct pi_arc *arc = copy->arc;
  if (!is_folded(reader, arc) || pi_arc_site(arc) != pi_arc_site(arc->context))
    return;
  pi_wide *self = pi_sums_figures(&copy->sums, reader->arena, PI_SELF, PI_VALUE);
  for (unsigned i = 0; i < pi_measuring.width; i++) {
    add_to(reader, copy_of(reader, arc->context), PI_SELF, PI_VALUE, i, self[i]);
    self[i] = 0;
  }
}

/* amount * part / whole, where the product may not fit. */
static pi_wide share_of(pi_wide amount, pi_wide part, pi_wide whole) {
  for (; whole > INT64_MAX; whole >>= 1)
    part >>= 1;
  return part > 0 && whole >= part ? amount * part / whole : 0;
}

static void give_back(struct reader *reader, struct copy *copy, struct copy *caller, unsigned i) {
  pi_wide cut = share_of(caller->excess[i], pi_sums_read(&copy->sums, PI_INCLUSIVE, PI_VARIANCE)[i],
                         pi_sums_read(&caller->sums, PI_SELF, PI_VARIANCE)[i]);
  pi_wide inclusive = pi_sums_read(&copy->sums, PI_INCLUSIVE, PI_VALUE)[i];
  if (cut > inclusive)
    cut = inclusive > 0 ? inclusive : 0;
  add_to(reader, caller, PI_SELF, PI_VALUE, i, cut);
  for (enum pi_side side = 0; side < PI_SIDES; side++) {
    add_to(reader, copy, side, PI_VALUE, i, -cut);
    add_to(reader, copy, side, PI_SLACK, i, cut);
  }
}

/* Callees' estimates can add up to more than their caller's figure, which may be exact. As far as
 * chance explains that, each comes down by its share of the variance. Callers come first. */
static void reconcile(struct reader *reader, struct copy *copy) {
  if (is_folded(reader, copy->arc))
    return;
  struct copy *caller = copy_of(reader, copy->arc->entry.owner);
  for (unsigned i = 0; i < pi_measuring.width; i++) {
    if (caller && caller->excess)
      give_back(reader, copy, caller, i);
    pi_wide excess = -pi_sums_read(&copy->sums, PI_SELF, PI_VALUE)[i];
    if (excess <= 0)
      continue;
    pi_wide chance = pi_sample_error(pi_sums_read(&copy->sums, PI_SELF, PI_VARIANCE)[i], 0);
    if (!copy->excess)
      copy->excess = PI_NEW(reader->arena, pi_wide, pi_measuring.width);
    copy->excess[i] = excess < chance ? excess : chance;
  }
}

/* Noise in what is subtracted can leave a self total below zero. It is raised to zero, and the
 * callers' inclusive figures rise with it, so that no caller costs less than its callees. */
static void clamp(struct reader *reader, struct copy *copy) {
  const struct pi_arc *arc = copy->arc;
  bool folded = is_folded(reader, arc);
  struct copy *above = copy_of(reader, folded ? arc->context : arc->entry.owner);
  pi_wide *self = pi_sums_figures(&copy->sums, reader->arena, PI_SELF, PI_VALUE);
  for (unsigned i = 0; i < pi_measuring.width; i++) {
    pi_wide raised = (self[i] < 0 ? -self[i] : 0) + (copy->raised ? copy->raised[i] : 0);
    if (!raised)
      continue;
    if (self[i] < 0 && pi_options.sample)
      add_to(reader, copy, PI_SELF, PI_SLACK, i, -self[i]);
    if (self[i] < 0)
      self[i] = 0;
    add_to(reader, folded ? NULL : copy, PI_INCLUSIVE, PI_VALUE, i, raised);
    if (pi_options.sample)
      add_to(reader, folded ? NULL : copy, PI_INCLUSIVE, PI_SLACK, i, raised);
    if (above && !above->raised)
      above->raised = PI_NEW(reader->arena, pi_wide, pi_measuring.width);
    if (above)
      above->raised[i] += raised;
  }
}

static struct pi_chain_row *chain_of(struct reader *reader, const struct pi_arc *arc) {
  struct pi_snapshot *snapshot = reader->snapshot;
  if (is_folded(reader, arc))
    return reader->copies[arc->context->index].chain;
  const struct pi_arc *context = arc->entry.owner;
  struct pi_chain_row *caller = &snapshot->root;
  if (context == reader->thread->overflow)
    caller = pi_snapshot_chain(snapshot, caller, &overflow);
  else if (context->activity)
    caller = reader->copies[context->index].chain;
  return pi_snapshot_chain(snapshot, caller, pi_arc_site(arc)->function);
}

static void add_error(struct reader *reader, struct pi_chain_row *chain, const struct copy *copy,
                      enum pi_side side) {
  for (enum pi_part part = PI_VARIANCE; part < PI_PARTS; part++) {
    pi_wide *sum = pi_sums_figures(&chain->sums, &reader->snapshot->arena, PI_INCLUSIVE, part);
    for (unsigned i = 0; i < pi_measuring.width; i++)
      sum[i] += pi_sums_read(&copy->sums, side, part)[i];
  }
}

/* A call path's inclusive figure is a sum of self figures, in which its callees' errors cancel.
 * What remains is the error of its own calls, and of recursive calls that lead out of it. */
static void add_chain_errors(struct reader *reader, const struct copy *copy) {
  const struct pi_arc *arc = copy->arc;
  if (is_folded(reader, arc)) {
    for (const struct pi_arc *left = arc->entry.owner; left != arc->context && left->activity;
         left = left->entry.owner)
      add_error(reader, reader->copies[left->index].chain, copy, PI_SELF);
  } else if (arc->entry.owner == reader->thread->overflow) {
    add_error(reader, copy->chain, copy, PI_SELF);
    add_error(reader, (struct pi_chain_row *)copy->chain->entry.owner, copy, PI_SELF);
  } else {
    add_error(reader, copy->chain, copy, PI_INCLUSIVE);
  }
}

static void add_rows(struct reader *reader, struct copy *copy) {
  struct pi_snapshot *snapshot = reader->snapshot;
  copy->chain = chain_of(reader, copy->arc);
  if (pi_arc_site(copy->arc)->off) /* a call site whose callee turned out to count for itself */
    return;
  copy->chain->sums.calls += copy->sums.calls;
  pi_sums_add_side(&copy->chain->sums, &snapshot->arena, &copy->sums, PI_SELF);
  if (pi_options.sample)
    add_chain_errors(reader, copy);
  pi_snapshot_add_site(snapshot, pi_arc_site(copy->arc), reader->thread, &copy->sums);
}

static void callers_first(struct reader *reader, void (*step)(struct reader *, struct copy *)) {
  for (size_t i = 0; i < reader->count; i++)
    if (reader->copies[i].arc)
      step(reader, &reader->copies[i]);
}

void pi_snapshot_calls(struct pi_snapshot *snapshot, struct pi_thread *thread, bool ending) {
  struct reader reader = {.snapshot = snapshot, .thread = thread, .arena = &snapshot->scratch};
  read_now(&reader);
  copy_arcs(&reader);
  if (ending && thread->trace)
    close_with_trace(&reader);
  else
    close_open_calls(&reader, ending, false);
  if (pi_options.sample) {
    callers_first(&reader, add_estimates);
    callers_first(&reader, join_recursion);
    callers_first(&reader, reconcile);
  }
  for (size_t i = reader.count; i--;)
    if (reader.copies[i].arc)
      clamp(&reader, &reader.copies[i]);
  callers_first(&reader, add_rows);
  PI_FOR_EACH(const struct pi_activity, activity, &thread->activities) {
    if (activity->durations.span)
      pi_durations_merge(&pi_snapshot_function(snapshot, activity->entry.owner)->durations,
                         &snapshot->arena, &activity->durations);
  }
  pi_arena_release(reader.arena);
}
