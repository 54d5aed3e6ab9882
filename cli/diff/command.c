/* papiinstr diff */
#include "cli/diff/command.h"

#include "cli/base/message.h"
#include "cli/base/options.h"
#include "cli/base/terminal.h"
#include "cli/diff/folding.h"
#include "cli/diff/functions.h"
#include "cli/diff/metrics.h"
#include "cli/diff/paths.h"
#include "cli/diff/print.h"
#include "cli/diff/rates.h"
#include "cli/result/columns.h"
#include "cli/result/load.h"
#include "cli/result/window.h"
#include "cli/view/expression.h"
#include "cli/view/measure.h"
#include "cli/view/selection.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_NOISE_FLOOR 1

struct request {
  char *paths[SIDE_COUNT];
  const char *measure;
  char *of_rate; /* the measure that it is made of, if it is a rate */
  bool inclusive;
  struct selection selection;
  unsigned top;
  double fail_above;  /* NaN if there is no gate */
  double noise_floor; /* NaN for the default */
};

enum {
  OPTION_FAIL_ABOVE = 0x100,
  OPTION_NOISE_FLOOR,
};

static error_t parse_option(int key, char *argument, struct argp_state *state) {
  struct request *request = state->input;
  switch (key) {
  case 'm':
    request->measure = argument;
    return 0;
  case 'i':
    request->inclusive = true;
    return 0;
  case 'f':
    selection_add(&request->selection, state, argument);
    return 0;
  case 'n':
    request->top = option_count(state, argument);
    return 0;
  case OPTION_FAIL_ABOVE:
    request->fail_above = option_real(state, argument, "%");
    return 0;
  case OPTION_NOISE_FLOOR:
    request->noise_floor = option_real(state, argument, "%");
    return 0;
  case ARGP_KEY_ARG:
    if (state->arg_num < SIDE_COUNT)
      request->paths[state->arg_num] = argument;
    return 0;
  case ARGP_KEY_END:
    if (state->arg_num != SIDE_COUNT)
      argp_error(state, "name two results, the old and the new");
    return 0;
  default:
    return ARGP_ERR_UNKNOWN;
  }
}

static const struct argp_option options[] = {
    {"measure", 'm', "NAME", 0,
     "time, cpu, off_cpu, calls or an event; for runs of a fixed length, one of those with /call "
     "or "
     "/item, or p50, p99 or p999. Default: time without preemption, or else the first event",
     0},
    {"inclusive", 'i', NULL, 0, "Compare figures with callees, not self figures", 0},
    {"filter", 'f', "RULE", 0, FILTER_HELP, 0},
    {"top", 'n', "N", 0, "Rows in each table; 0 is all. Default: 20", 0},
    {"fail-above", OPTION_FAIL_ABOVE, "PERCENT", 0,
     "Exit with 1 if the total, or a function in both results, grew by more", 0},
    {"noise-floor", OPTION_NOISE_FLOOR, "PERCENT", 0,
     "A function fails only if its growth is this much of the old total. Default: 1, but 0 for the "
     "rates of a function with 100 calls",
     0},
    {0}};

static const struct argp parser = {
    .options = options,
    .parser = parse_option,
    .args_doc = "OLD NEW",
    .doc = "Show what changed, by function and by path, the largest change first.\v"
           "OLD and NEW are results, or directories of results, which are summed.",
    .children = (const struct argp_child[]){
        {.argp = &window_parser}, {.argp = &expression_parser}, {.argp = &terminal_parser}, {0}}};

/* Preemption says how busy the machine was. Time on the CPU would also hide a new sleep or lock. */
static void leave_out_preemption(struct comparison *comparison) {
  int measures[SIDE_COUNT];
  for (enum side side = OLD; side < SIDE_COUNT; side++)
    measures[side] =
        derive_measure(comparison->results[side], "unpreempted_time_ns", TIME, PREEMPTED_TIME);
  if (measures[OLD] >= 0 && measures[NEW] >= 0)
    memcpy(comparison->measures, measures, sizeof measures);
}

/* The old result chooses the default measure, so that the same one is compared. */
static struct comparison load(const struct request *request) {
  struct comparison comparison = {.scope = request->inclusive ? INCLUSIVE : SELF};
  const char *asked = request->of_rate ? request->of_rate : request->measure;
  unsigned parts =
      LOAD_CALLPATHS | LOAD_VALUES | (request->of_rate ? LOAD_HISTOGRAMS : LOAD_GRAPHS);
  for (enum side side = OLD; side < SIDE_COUNT; side++) {
    g_autoptr(GPtrArray) directories = result_find(&request->paths[side], 1);
    window_say(directories);
    comparison.results[side] = load_for_viewing(directories, parts);
  }
  check_metrics(&comparison);
  const char *names[SIDE_COUNT];
  for (enum side side = OLD; side < SIDE_COUNT; side++)
    names[side] =
        measure_name(comparison.results[side], option_measure(comparison.results[side], asked));
  if ((strcmp(names[OLD], TIME) == 0) != (strcmp(names[NEW], TIME) == 0))
    die("only one of the results has times; compare their calls with --measure calls");
  for (enum side side = OLD; side < SIDE_COUNT; side++) {
    comparison.measures[side] = option_measure(comparison.results[side], names[OLD]);
    if (!measure_has_figures(comparison.results[side], comparison.measures[side]))
      die("%s has no figures for %s", request->paths[side], names[OLD]);
  }
  if (!asked || (request->of_rate && strcmp(names[OLD], TIME) == 0))
    leave_out_preemption(&comparison);
  return comparison;
}

static void keep_picked(GArray *changes, const struct selection *selection,
                        const struct folding *folding) {
  unsigned kept = 0;
  for (unsigned i = 0; i < changes->len; i++) {
    struct change change = g_array_index(changes, struct change, i);
    if (change_is_selected(&change, selection) || folding_stands_in(folding, &change))
      g_array_index(changes, struct change, kept++) = change;
  }
  if (kept == 0)
    die(NOTHING_SELECTED);
  g_array_set_size(changes, kept);
}

/* Of self figures, which alone can be added. Sets how many timed functions had to be left out. */
static struct change total_of(struct comparison comparison, const GArray *functions,
                              unsigned *unmeasured) {
  comparison.scope = SELF;
  struct change total = {0};
  for (unsigned i = 0; i < functions->len; i++) {
    const struct change *change = &g_array_index(functions, struct change, i);
    struct change sum = total;
    for (enum side side = OLD; side < SIDE_COUNT; side++)
      if (change->present[side])
        change_add(&sum, &comparison, side, &change->functions[side]->cost);
    if (!isnan(change_growth(&sum)))
      total = sum;
    else if (!change_is_counted_only(change))
      ++*unmeasured;
  }
  return total;
}

static void print_unlike_conditions(const struct comparison *comparison) {
  const struct result *old = comparison->results[OLD], *new = comparison->results[NEW];
  if (old->processes != new->processes)
    terminal_line(STYLE_BAD,
                  "The old result sums %" G_GINT64_FORMAT " and the new %" G_GINT64_FORMAT
                  " processes.",
                  old->processes, new->processes);
  const char *const keys[] = {"cpu", "model", "compensated", "ended"};
  for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
    if (strcmp(result_fact(old, keys[i]), result_fact(new, keys[i])) != 0)
      terminal_line(STYLE_BAD, "The runs differ in '%s': %s, then %s.", keys[i],
                    result_fact(old, keys[i]), result_fact(new, keys[i]));
}

static void print_changed_graphs(const GArray *functions, unsigned top) {
  unsigned count = 0;
  for (unsigned i = 0; i < functions->len; i++) {
    const struct change *change = &g_array_index(functions, struct change, i);
    if (change->graph_changed && (count++ < top || top == 0))
      terminal_line(STYLE_PLAIN, "The graph of %s changed; its paths are matched by their lines.",
                    change_function(change)->label);
  }
  if (top != 0 && count > top)
    terminal_line(STYLE_PLAIN, "In all, %u graphs changed.", count);
}

/* Growth that sampling errors or noise can explain does not count. */
static bool fails(const struct change *change, const char *name, const char *column,
                  double percent) {
  double certain = change_growth(change) - change_error(change);
  if (!(100 * certain > percent * change->values[OLD]))
    return false;
  g_autofree char *text = change_text(change, column);
  say("%s grew by more than %g%%: %s %s", name, percent, column, text);
  return true;
}

/* A figure that only one side has may hide any growth. */
static bool is_one_sided(const struct change *change, enum side side, const char *column) {
  if (!change->present[OLD] || isnan(change->values[side]) || !isnan(change_growth(change)))
    return false;
  say("%s cannot pass: it has %s in the %s result only", change_function(change)->label, column,
      side == OLD ? "old" : "new");
  return true;
}

static bool passes_gate(const struct request *request, const GArray *functions,
                        const GArray *folded, const struct change *total, const char *column) {
  fflush(stdout);
  bool has_floor = !isnan(request->noise_floor);
  double noise =
      (has_floor ? request->noise_floor : DEFAULT_NOISE_FLOOR) * total->values[OLD] / 100;
  bool failed = !request->of_rate && fails(total, "the total", column, request->fail_above);
  for (unsigned i = 0; i < folded->len; i++) {
    const struct change *change = &g_array_index(folded, struct change, i);
    for (enum side side = OLD; side < SIDE_COUNT; side++)
      failed |= change->has_no_caller && change->values[side] >= noise &&
                is_one_sided(change, side, column);
  }
  for (unsigned i = 0; i < functions->len; i++) {
    const struct change *change = &g_array_index(functions, struct change, i);
    failed |= is_one_sided(change, OLD, column);
    bool is_sure = request->of_rate && !has_floor &&
                   fmin(change->counts[OLD], change->counts[NEW]) >= MANY_CALLS;
    if (change->present[OLD] && (is_sure || change_excess(change) >= noise))
      failed |= fails(change, change_function(change)->label, column, request->fail_above);
  }
  return !failed;
}

static bool any_is_compared(const GArray *functions) {
  for (unsigned i = 0; i < functions->len; i++) {
    const struct change *change = &g_array_index(functions, struct change, i);
    if (change->present[OLD] && change->present[NEW] && !isnan(change_growth(change)))
      return true;
  }
  return false;
}

static bool compare(const struct request *request, const struct comparison *comparison) {
  int measure = comparison->measures[NEW];
  const char *name = measure_name(comparison->results[NEW], measure);
  g_autofree char *column =
      column_name("", measure == MEASURE_COUNT ? INCLUSIVE : comparison->scope, name);
  struct folding folding = fold_alike(comparison, &request->selection);
  g_autoptr(GArray) functions = changes_of_functions(comparison);
  keep_picked(functions, &request->selection, &folding);
  g_autoptr(GArray) paths = changes_of_paths(comparison, functions);
  unsigned unmeasured = 0;
  struct change total = total_of(*comparison, functions, &unmeasured);
  g_autofree char *rate =
      request->of_rate ? take_rates(comparison, request->measure, functions) : NULL;
  if (rate && any_is_compared(functions)) {
    terminal_line(STYLE_BOLD, "Each function's %s; noise can explain a change up to +-.", rate);
  } else if (!rate && total.present[OLD] && total.present[NEW]) {
    g_autofree char *summary = change_text(&total, column);
    terminal_line(STYLE_BOLD, "Total %s: %s", name, summary);
  } else if (rate) {
    die("no function has %s in both results", rate);
  } else if (!isnan(request->fail_above)) {
    die("--fail-above needs functions with a figure for %s in both results; compare counted-only "
        "ones with --measure calls, or build them with measure=every",
        name);
  }
  if (unmeasured > 0)
    terminal_line(STYLE_BAD, "Functions that lack this figure are not compared: %u.", unmeasured);
  print_unlike_conditions(comparison);
  print_changed_graphs(functions, request->top);
  print_changes(functions, "Functions", rate ? rate : column, request->top);
  print_metrics(comparison, functions, request->top);
  print_folded(folding.changes, column, request->top);
  print_changes(paths, "Paths", column, request->top);
  bool passed = isnan(request->fail_above) ||
                passes_gate(request, functions, folding.changes, &total, rate ? rate : column);
  folding_clear(&folding);
  return passed;
}

int command_diff(int argc, char **argv) {
  struct request request = {.top = 20, .fail_above = NAN, .noise_floor = NAN};
  argp_parse(&parser, argc, argv, 0, NULL, &request);
  request.of_rate = rate_measure(request.measure);
  struct comparison comparison = load(&request);
  bool passed = compare(&request, &comparison);
  result_free(comparison.results[OLD]);
  result_free(comparison.results[NEW]);
  selection_clear(&request.selection);
  g_free(request.of_rate);
  return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
