/* A trial is a small function with the code that the plugin would give it and nothing else. What it
 * costs beyond an empty function is the probes' cost. Each figure is the median of several rounds,
 * so an interrupt does not spoil it. */
#include "runtime/probes/calibrate.h"

#include "papiinstr.h"
#include "runtime/probes/calls.h"
#include "runtime/probes/probe.h"
#include "runtime/probes/regions.h"
#include "runtime/probes/walks.h"

#include <string.h>

enum {
  CALLS = 64, /* in a round */
  FEWEST_ROUNDS = 3,
  MOST_ROUNDS = 15,
  TRIAL_NS = 100000, /* no more rounds are started after this time */
  STEPS = 4,         /* in the longer trial of a walk */
};

#define TRIAL static __attribute__((noipa)) void

static const char region_name[] = "calibration";
static struct pi_hooks hooks;
static struct pi_function function;
static struct pi_site site;
static struct pi_slot slot = {.hash = 1, .record = &site};

TRIAL empty(void) {
  __asm__ volatile("");
}

TRIAL call(void) {
  hooks.leave(hooks.enter(&slot, PI_STACK_HERE() + PI_OWNS_FRAME));
}

TRIAL region(void) {
  papiinstr_begin(region_name);
  papiinstr_end(region_name);
}

TRIAL pause_and_resume(void) {
  struct pi_pause pause;
  pi_pause(pi_self, &pause);
  pi_resume(pi_self, &pause);
}

/* The first step has the number 1 and the others 2, so the time up to the first can be told. */
PI_INLINE void walk(enum pi_stretch stretch, unsigned steps) {
  struct pi_token *token = hooks.enter_graph(&slot, PI_STACK_HERE() + PI_OWNS_FRAME, 3);
#pragma GCC unroll 4
  for (unsigned i = 0; i < steps; i++)
    (stretch == PI_NODE ? hooks.start_node : hooks.end_path)(token, i ? 2 : 1);
  hooks.leave_graph(token, site.walked & PI_PROFILE_PATH ? 2 : PI_NO_PATH);
}

TRIAL no_steps(void) {
  walk(PI_NODE, 0);
}

TRIAL node_steps(void) {
  walk(PI_NODE, STEPS);
}

TRIAL path_steps(void) {
  walk(PI_PATH, STEPS);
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

static void add_tally(int64_t *into, uint64_t key) {
  const struct pi_tally *tally = pi_table_find(&pi_self->tallies, &site, key);
  for (unsigned i = 0; tally && i < pi_measuring.width; i++)
    into[i] += (int64_t)tally->figures[i].inclusive;
}

static void read_totals(views totals) {
  memset(totals, 0, sizeof(views));
  const struct pi_arc *arc = pi_find_arc(pi_self, site.hash);
  for (unsigned i = 0; arc && i < pi_measuring.width; i++)
    totals[INSIDE][i] = (int64_t)arc->figures[i].inclusive;
  add_tally(totals[FIRST_PATH], 1);
  add_tally(totals[NODES], PI_NODE_KEY + 1);
  add_tally(totals[NODES], PI_NODE_KEY + 2);
}

static void run_round(void (*trial)(void), views result) {
  views before;
  uint64_t start[PI_MAX_WIDTH], end[PI_MAX_WIDTH];
  read_totals(before);
  pi_read(pi_self, PI_SHAPE_ANY, PI_PLAIN, true, pi_no_cost, start);
  for (unsigned i = 0; i < CALLS; i++)
    trial();
  pi_read(pi_self, PI_SHAPE_ANY, PI_PLAIN, false, pi_no_cost, end);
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

/* Gives the figures of CALLS calls. Those of faults and misses stay zero. */
static void run_trial(void (*trial)(void), views result) {
  static views rounds[MOST_ROUNDS];
  uint64_t start = pi_time();
  run_round(trial, rounds[0]); /* warms up, and makes the tables */
  unsigned count = 0;
  while (count < FEWEST_ROUNDS ||
         (count < MOST_ROUNDS && pi_scale_to_ns(pi_bucket_scale, pi_time() - start) < TRIAL_NS))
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
  return (uint64_t)((total + (total < 0 ? -CALLS : CALLS) / 2) / CALLS);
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
  struct pi_arc *arc = pi_find_arc(pi_self, site.hash);
  if (!arc || !arc->sample)
    return;
  arc->sample->mean_gap = 1;
  arc->sample->next_review = UINT64_MAX;
  arc->next_sample = measured ? 0 : UINT64_MAX;
}

static void make_site(enum pi_site_kind kind, unsigned walked) {
  site = (struct pi_site){.hash = slot.hash,
                          .walked = walked,
                          .function = &function,

                          .description = {.kind = kind, .name = region_name}};
  function.description = &site.description;
  pi_choose_call_probes(&hooks);
  pi_choose_walk_probes(&hooks);
}

void pi_calibrate_calls(unsigned walked) {
  make_site(PI_SITE_BODY, walked);
  struct pi_costs costs = {0};
  views result;
  fix_sampling(call, true);
  pi_measuring.call_cost = costs.call = pair_cost(call, result);
  if (pi_options.raw)
    return;
  if (pi_options.sample) {
    fix_sampling(call, false);
    whole_cost(call, costs.skipped);
  }
  whole_cost(pause_and_resume, costs.pause);
  pi_measuring.costs = costs;
}

void pi_calibrate_regions(unsigned walked) {
  make_site(PI_SITE_REGION, walked);
  if (!pi_teach_region(pi_self, &site))
    return;
  views result;
  fix_sampling(region, true);
  pi_measuring.costs.region = pair_cost(region, result);
}

void pi_calibrate_walks(unsigned walked) {
  static const struct {
    unsigned profile;
    void (*trial)(void);
  } stretches[] = {
      [PI_NODE] = {PI_PROFILE_NODE, node_steps}, [PI_PATH] = {PI_PROFILE_PATH, path_steps}};
  make_site(PI_SITE_BODY, walked);
  views bare, stepped;
  struct pi_walk_cost cost = {.pair = pair_cost(no_steps, bare)};
  for (enum pi_stretch stretch = 0; stretch < PI_STRETCHES; stretch++) {
    if (!(walked & stretches[stretch].profile))
      continue;
    run_trial(stretches[stretch].trial, stepped);
    for (unsigned i = 0; i < pi_measuring.width; i++) {
      int64_t to_first_step =
          stretch == PI_PATH ? stepped[FIRST_PATH][i] : stepped[INSIDE][i] - stepped[NODES][i];
      cost.before[stretch][i] = for_each_call(to_first_step);
      cost.after[stretch][i] =
          for_each_call((stepped[INSIDE][i] - bare[INSIDE][i]) / STEPS) - cost.before[stretch][i];
    }
  }
  *pi_walk_cost(walked) = cost;
}
