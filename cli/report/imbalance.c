#include "cli/report/imbalance.h"

#include "cli/view/measure.h"
#include "common/results/writer.h"

#include <math.h>

/* A notable cost is at least so much, and these shares of the run and of the row's own most. */
#define NOTABLE_NS 1e6
#define NOTABLE_SHARE_OF_RUN 0.01
#define NOTABLE_SHARE_OF_ROW 0.05
#define NOTABLE_SHARE_WAITED 0.5 /* of the cost, in OpenMP */

static const char *const legends[OVER_COUNT] = {
    [OVER_RANKS] = "Wall-clock self time of each rank's busiest thread. The cost is max less mean: "
                   "what even work would save.",
    [OVER_THREADS] = "Wall-clock self time of each thread that ran the row or its OpenMP region, "
                     "in the process where "
                     "the cost, max less mean, is highest."};

static char *slowest(const struct line *line, enum over over) {
  return imbalance_slowest(line->result, balance_of(line->function, line->callpath, over, SELF),
                           over);
}

static char *slowest_rank(const struct line *line) {
  return slowest(line, OVER_RANKS);
}

static char *slowest_thread(const struct line *line) {
  return slowest(line, OVER_THREADS);
}

static const char *step_to_caller(const void **row) {
  const struct callpath *callpath = *row;
  *row = callpath->parent;
  return callpath->function->label;
}

static char *callpath_name(const struct line *line) {
  char text[PI_CALLPATH_SIZE];
  return g_strdup(pi_callpath_text(text, line->callpath, step_to_caller));
}

struct search {
  struct listing listing;
  enum over over;
  double least_ns, least_share;
  /* Sections and tasks give threads different rows, which costs nothing unless some have to wait.
   */
  const bool *in_regions; /* by function; null for no such test */
  double waiting_ns;
};

static void offer(struct search *search, const struct function *function,
                  const struct callpath *callpath) {
  const struct result *result = search->listing.result;
  const union pi_balance *balance = balance_of(function, callpath, search->over, SELF);
  double cost = imbalance_statistic(result, balance, search->over, STATISTIC_COST);
  bool evens_out = search->over == OVER_THREADS && search->in_regions &&
                   search->in_regions[function->index] &&
                   search->waiting_ns < NOTABLE_SHARE_WAITED * cost;
  if (cost > search->least_ns && cost > search->least_share * (double)balance->max_ns &&
      !evens_out && !waits_for_others(result, function))
    listing_offer(&search->listing, function, callpath ? &callpath->cost : &function->cost,
                  callpath);
}

static bool print_table(const struct result *result, const struct report_options *options,
                        struct search search, bool of_callpaths) {
  const char *over = over_names[search.over];
  g_autofree char *subject = g_strconcat(" over ", over, NULL);
  g_autofree char *cost = g_strdup_printf("over_%s_self_cost", over);
  g_autofree char *columns = g_strdup_printf(
      "%s,over_%s_self_min,over_%s_self_mean,over_%s_self_max", cost, over, over, over);
  struct report_options own = *options;
  own.sort = options->sort ? options->sort : cost;
  own.columns = options->columns ? options->columns : columns;
  const struct listing_kind kind = {.title = of_callpaths ? "Imbalance of call paths" : "Imbalance",
                                    .of_callpaths = of_callpaths,
                                    .legend = of_callpaths ? NULL : legends[search.over],
                                    .detail_heading = "slowest",
                                    .detail_need = NEED_ALWAYS,
                                    .detail =
                                        search.over == OVER_RANKS ? slowest_rank : slowest_thread,
                                    .name = of_callpaths ? callpath_name : NULL};
  search.listing = listing_new(result, &own, &kind);
  for (unsigned i = 0; i < result->functions->len && !of_callpaths; i++)
    offer(&search, result->functions->pdata[i], NULL);
  for (const struct callpath *row = result->first_root; row && of_callpaths;
       row = callpath_next(row))
    offer(&search, row->function, row);
  listing_keep_top(&search.listing);
  return listing_finish(&search.listing, subject);
}

bool view_imbalance(const struct result *result, const struct report_options *options) {
  bool printed = false;
  for (enum over over = 0; over < OVER_COUNT; over++) {
    if (!imbalance_is_known(result, over))
      continue;
    printed |= print_table(result, options, (struct search){.over = over}, false);
    printed |= print_table(result, options, (struct search){.over = over}, true);
  }
  return printed;
}

/* Starting MPI can take most of a short run, so a rank's time outside it counts, if that is less.
 */
static double working_ns(const struct result *result) {
  int time = result_measure(result, TIME);
  double sum = 0;
  for (unsigned i = 0; i < result->functions->len; i++) {
    const struct function *function = result->functions->pdata[i];
    if (!waits_for_others(result, function))
      sum += fmax(value_as_real(cost_value(&function->cost, time, SELF)), 0);
  }
  return fmin(sum / (double)MAX(result->ranks, 1),
              g_ascii_strtod(result_fact(result, "elapsed_ns"), NULL));
}

/* The options' order and columns are meant for the tables that were asked for. */
bool view_notable_imbalance(const struct result *result, const struct report_options *options) {
  g_autofree bool *in_regions = functions_in_regions(result);
  struct search search = {.least_ns = MAX(NOTABLE_NS, NOTABLE_SHARE_OF_RUN * working_ns(result)),
                          .least_share = NOTABLE_SHARE_OF_ROW,
                          .in_regions = in_regions,
                          .waiting_ns = most_openmp_waiting(result)};
  struct report_options plain = {.selection = options->selection, .top = options->top};
  bool printed = false;
  for (search.over = 0; search.over < OVER_COUNT; search.over++)
    printed |=
        imbalance_is_known(result, search.over) && print_table(result, &plain, search, false);
  return printed;
}
