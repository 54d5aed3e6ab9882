/* A trial is a small function with the code that the plugin would give it and nothing else. What it
 * costs beyond an empty function is the probes' cost. Each figure is the median of several rounds,
 * so an interrupt does not spoil it. */
#include "runtime/record/calibrate.h"

#include "runtime/record/hooks.h"
#include "runtime/record/probe.h"
#include "runtime/record/regions.h"

#include <string.h>

enum {
  MOST_CALLS = 64, /* in a round */
  FEWEST_CALLS = 4,
  COSTLY_CALL_NS = 500,
  FEWEST_ROUNDS = 3,
  MOST_ROUNDS = 15,
  TRIAL_NS = 100000, /* no more rounds are started after this time */
  STEPS = 4,         /* in the longer trial of a graph call */
};

#define TRIAL static __attribute__((noipa)) void

static const char region_name[] = "calibration";
static unsigned calls = MOST_CALLS, fewest_rounds = FEWEST_ROUNDS, most_rounds = MOST_ROUNDS;
static pi_region_function *begin_region, *end_region;
static struct pi_function function;
static struct pi_site site;
static struct pi_slot slot = {.hash = 1, .record = &site};

TRIAL empty(void) {
  __asm__ volatile("");
}

TRIAL call(void) {
  pi_hooks.leave(pi_hooks.enter(&slot, PI_STACK_HERE() + PI_OWNS_FRAME));
}

TRIAL valued_call(void) {
  struct pi_token *token = pi_hooks.enter_valued(&slot, PI_STACK_HERE() + PI_OWNS_FRAME);
  token->items = token->value = 1;
  pi_hooks.leave_valued(token);
}

TRIAL region(void) {
  begin_region(region_name);
  end_region(region_name);
}

TRIAL nothing_as_overhead(void) {
  pi_self->busy = PI_BUSY_FOR_CERTAIN;
  struct pi_overhead overhead;
  pi_overhead_begin(pi_self, &overhead);
  pi_overhead_end(pi_self, &overhead);
  pi_release(pi_self);
}

/* The first step has the number 1 and the others 2, so the time up to the first can be told. */
PI_INLINE void graph_call(enum pi_piece_kind kind, unsigned steps) {
  struct pi_token *token = pi_hooks.enter_graph(&slot, PI_STACK_HERE() + PI_OWNS_FRAME, 3);
#pragma GCC unroll 4
  for (unsigned i = 0; i < steps; i++)
    (kind == PI_NODE ? pi_hooks.start_node : pi_hooks.end_path)(token, i ? 2 : 1);
  pi_hooks.leave_graph(token, site.timed_pieces & PI_PROFILE_PATH ? 2 : PI_NO_PATH);
}

TRIAL no_steps(void) {
  graph_call(PI_NODE, 0);
}

TRIAL node_steps(void) {
  graph_call(PI_NODE, STEPS);
}

TRIAL path_steps(void) {
  graph_call(PI_PATH, STEPS);
}

/* What a trial shows, for each measure. */
enum view {
  WHOLE,      /* from outside */
  INSIDE,     /* between its first and last reading */
  FIRST_PATH, /* from its first reading to the first end_path */
  NODES,      /* from the first start_node to its last reading */
  VIEWS
};

typedef int64_t views[VIEWS][PI_MAX_WIDTH];

static void add_piece(int64_t *into, uint64_t key) {
  const struct pi_piece *piece = pi_table_find(&pi_self->pieces, &site, key);
  for (unsigned i = 0; piece && i < pi_measuring.width; i++)
    into[i] += (int64_t)piece->figures[i].inclusive;
}

static void read_totals(views totals) {
  memset(totals, 0, sizeof(views));
  const struct pi_callpath *callpath = pi_find_callpath(pi_self, site.hash);
  for (unsigned i = 0; callpath && i < pi_measuring.width; i++)
    totals[INSIDE][i] = (int64_t)PI_INCLUSIVE_TOTAL(callpath, i);
  add_piece(totals[FIRST_PATH], 1);
  add_piece(totals[NODES], PI_NODE_KEY + 1);
  add_piece(totals[NODES], PI_NODE_KEY + 2);
}

static void run_round(void (*trial)(void), views result) {
  views before;
  uint64_t start[PI_MAX_WIDTH], end[PI_MAX_WIDTH];
  read_totals(before);
  pi_read(pi_self, PI_READER_ANY, PI_PLAIN, PI_OPENING, pi_no_cost, start);
  for (unsigned i = 0; i < calls; i++)
    trial();
  pi_read(pi_self, PI_READER_ANY, PI_PLAIN, PI_CLOSING, pi_no_cost, end);
  read_totals(result);
  for (unsigned i = 0; i < pi_measuring.width; i++) {
    for (enum view view = 0; view < VIEWS; view++)
      result[view][i] -= before[view][i];
    result[WHOLE][i] = (int64_t)(end[i] - start[i]);
  }
}

static int64_t median(views *rounds, unsigned count, enum view view, unsigned measure) {
  int64_t sorted[MOST_ROUNDS] = {0};
  for (unsigned round = 0; round < count; round++) {
    unsigned at = round;
    for (; at && sorted[at - 1] > rounds[round][view][measure]; at--)
      sorted[at] = sorted[at - 1];
    sorted[at] = rounds[round][view][measure];
  }
  return sorted[(count - 1) / 2];
}

static bool has_steady_cost(unsigned measure) {
  return measure == 0 || pi_measuring.plan->terms[measure - 1].steady_cost;
}

/* Gives the figures of one round. Those of faults and misses stay zero. */
static void run_trial(void (*trial)(void), views result) {
  static views rounds[MOST_ROUNDS];
  uint64_t start = pi_time();
  run_round(trial, rounds[0]); /* warms up, and makes the tables */
  unsigned count = 0;
  while (count < fewest_rounds ||
         (count < most_rounds && pi_scale_to_ns(pi_bucket_scale, pi_time() - start) < TRIAL_NS))
    run_round(trial, rounds[count++]);
  for (enum view view = 0; view < VIEWS; view++)
    for (unsigned i = 0; i < pi_measuring.width; i++)
      result[view][i] = has_steady_cost(i) ? median(rounds, count, view, i) : 0;
}

static void run_beside_empty(void (*trial)(void), views result) {
  views baseline;
  run_trial(empty, baseline);
  run_trial(trial, result);
  for (unsigned i = 0; i < pi_measuring.width; i++)
    result[WHOLE][i] -= baseline[WHOLE][i];
}

static uint64_t for_each_call(int64_t total) {
  return (uint64_t)((total + (total < 0 ? -1 : 1) * (int64_t)calls / 2) / calls);
}

static struct pi_pair_cost pair_cost(void (*trial)(void), views result) {
  struct pi_pair_cost cost = {0};
  run_beside_empty(trial, result);
  for (unsigned i = 0; i < pi_measuring.width; i++) {
    cost.inner[i] = for_each_call(result[INSIDE][i]);
    cost.outer[i] = for_each_call(result[WHOLE][i]) - cost.inner[i];
  }
  return cost;
}

static void whole_cost(void (*trial)(void), pi_cost cost) {
  views result;
  run_beside_empty(trial, result);
  for (unsigned i = 0; i < pi_measuring.width; i++)
    cost[i] = for_each_call(result[WHOLE][i]);
}

/* Under sampling, makes the trial's calls all measured, or none. */
static void fix_sampling(void (*trial)(void), bool measured) {
  trial();
  struct pi_callpath *callpath = pi_find_callpath(pi_self, site.hash);
  if (!callpath || !callpath->sample)
    return;
  callpath->sample->mean_gap = 1;
  callpath->sample->next_review = UINT64_MAX;
  callpath->next_stop = measured ? 0 : UINT64_MAX;
}

static void make_site(enum pi_site_kind kind, unsigned timed_pieces) {
  site = (struct pi_site){.hash = slot.hash,
                          .timed_pieces = timed_pieces,
                          .pieces = timed_pieces,
                          .function = &function,
                          .description = {.kind = kind, .name = region_name}};
  function.description = &site.description;
}

/* Where a reading traps or makes a system call, a long round is seldom undisturbed. */
static void shorten_costly_rounds(void) {
  for (unsigned i = 0; i < FEWEST_CALLS; i++) {
    uint64_t start = pi_time();
    call();
    if (pi_scale_to_ns(pi_bucket_scale, pi_time() - start) < COSTLY_CALL_NS)
      return;
  }
  calls = FEWEST_CALLS;
  fewest_rounds = MOST_ROUNDS;
}

void pi_calibrate_calls(void) {
  make_site(PI_SITE_BODY, 0);
  struct pi_costs costs = {0};
  views result;
  fix_sampling(call, true);
  shorten_costly_rounds();
  pi_measuring.call_cost = costs.call = pair_cost(call, result);
  if (pi_options.raw) { /* the runtime's occasional work is still taken off */
    costs.call = (struct pi_pair_cost){0};
  } else if (pi_options.sample) {
    fix_sampling(call, false);
    whole_cost(call, costs.skipped);
  }
  most_rounds = FEWEST_ROUNDS; /* this cost is seldom paid, so it need not be as close */
  whole_cost(nothing_as_overhead, costs.overhead);
  most_rounds = MOST_ROUNDS;
  pi_measuring.costs = costs;
}

void pi_calibrate_values(void) {
  for (unsigned has_value = 0; has_value < 2; has_value++) {
    make_site(PI_SITE_BODY, 0);
    site.pieces = has_value ? PI_HAS_VALUE : 0;
    site.description.profile = PI_HAS_ITEMS | site.pieces;
    views result;
    pi_measuring.costs.valued[has_value] = pair_cost(valued_call, result);
  }
}

void pi_calibrate_regions(pi_region_function *begin, pi_region_function *end) {
  make_site(PI_SITE_REGION, 0);
  begin_region = begin;
  end_region = end;
  if (!pi_teach_region(pi_self, &site))
    return;
  views result;
  fix_sampling(region, true);
  pi_measuring.costs.region = pair_cost(region, result);
}

void pi_calibrate_graphs(unsigned timed_pieces) {
  make_site(PI_SITE_BODY, timed_pieces);
  views stepless, stepped;
  struct pi_graph_cost cost = {.pair = pair_cost(no_steps, stepless)};
  for (enum pi_piece_kind kind = 0; kind < PI_PIECE_KINDS; kind++) {
    if (!(timed_pieces & pi_piece_profile(kind)))
      continue;
    run_trial(kind == PI_NODE ? node_steps : path_steps, stepped);
    for (unsigned i = 0; i < pi_measuring.width; i++) {
      int64_t to_first_step =
          kind == PI_PATH ? stepped[FIRST_PATH][i] : stepped[INSIDE][i] - stepped[NODES][i];
      cost.before[kind][i] = for_each_call(to_first_step);
      cost.after[kind][i] =
          for_each_call((stepped[INSIDE][i] - stepless[INSIDE][i]) / STEPS) - cost.before[kind][i];
    }
  }
  *pi_graph_cost(timed_pieces) = cost;
}
