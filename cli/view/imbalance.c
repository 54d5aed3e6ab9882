#include "cli/view/imbalance.h"

#include "cli/view/measure.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

const char *const over_names[OVER_COUNT] = {"ranks", "threads"};

static bool has_several_jobs(const struct result *result) {
  return strcmp(result_fact(result, "job"), "mixed") == 0;
}

bool imbalance_is_known(const struct result *result, enum over over) {
  if (over == OVER_THREADS)
    return result->has & PI_WHEN_THREADS;
  return result->has & PI_WHEN_RANKS && result->ranks > 1 && !has_several_jobs(result);
}

const union pi_balance *balance_of(const struct function *function, const struct callpath *callpath,
                                   enum over over, enum scope scope) {
  if (callpath)
    return &(over == OVER_RANKS ? &callpath->over_ranks : &callpath->over_threads)->of[scope];
  return &(over == OVER_RANKS ? &function->over_ranks : &function->over_threads)->of[scope];
}

double imbalance_statistic(const struct result *result, const union pi_balance *balance,
                           enum over over, enum statistic statistic) {
  if (!balance->count || balance->sum_ns == MISSING)
    return NAN;
  int64_t members = MAX(balance->count, over == OVER_RANKS ? result->ranks : 0);
  double mean = (double)balance->sum_ns / (double)members, most = value_as_real(balance->max_ns);
  const double statistics[STATISTIC_COUNT] = {
      [STATISTIC_COST] = most - mean,
      [STATISTIC_MIN] = members > balance->count ? 0 : value_as_real(balance->min_ns),
      [STATISTIC_MEAN] = mean,
      [STATISTIC_MAX] = most};
  return statistics[statistic];
}

char *imbalance_slowest(const struct result *result, const union pi_balance *balance,
                        enum over over) {
  GString *text = g_string_new(NULL);
  if (over == OVER_THREADS && balance->count && balance->slowest_thread != MISSING)
    g_string_printf(text, "thread %" PRId64, balance->slowest_thread);
  if (result->processes > 1 && balance->count && balance->slowest_rank != MISSING)
    g_string_append_printf(text, "%srank %" PRId64, text->len ? " of " : "", balance->slowest_rank);
  return g_string_free(text, FALSE);
}

/* MPI reserves these prefixes, in any case for Fortran's sake. Outside MPI they are anybody's. */
static bool is_mpi(const struct result *result, const struct function *function) {
  const char *name = function->name + (g_ascii_toupper(*function->name) == 'P');
  return result->ranks > 0 && g_ascii_strncasecmp(name, "MPI_", strlen("MPI_")) == 0;
}

static bool is_openmp_wait(const struct function *function) {
  return g_str_has_suffix(function->name, " [omp wait]");
}

bool waits_for_others(const struct result *result, const struct function *function) {
  return is_mpi(result, function) || is_openmp_wait(function);
}

bool *functions_in_regions(const struct result *result) {
  bool *functions = g_new0(bool, result->functions->len);
  g_autofree bool *callpaths = g_new0(bool, result->callpaths->len);
  for (const struct callpath *row = result->first_root; row; row = callpath_next(row)) {
    callpaths[row->index] =
        (row->parent && callpaths[row->parent->index]) || strstr(row->function->name, " [omp ");
    functions[row->function->index] |= callpaths[row->index];
  }
  return functions;
}

double most_openmp_waiting(const struct result *result) {
  double sum = 0;
  for (unsigned i = 0; i < result->functions->len; i++) {
    const struct function *function = result->functions->pdata[i];
    const union pi_balance *threads = &function->over_threads.of[SELF];
    if (is_openmp_wait(function) && threads->count)
      sum += fmax(value_as_real(threads->max_ns), 0);
  }
  return sum;
}

char *parallel_shares(const struct result *result) {
  int time = result_measure(result, TIME);
  double mpi = 0, openmp = 0;
  bool has_mpi = false;
  for (unsigned i = 0; i < result->functions->len && time >= 0; i++) {
    const struct function *function = result->functions->pdata[i];
    const union pi_balance *ranks = &function->over_ranks.of[SELF];
    int64_t self = MAX(cost_value(&function->cost, time, SELF), 0);
    has_mpi |= is_mpi(result, function);
    if (is_openmp_wait(function))
      openmp += (double)self;
    else if (is_mpi(result, function))
      mpi += (double)(ranks->count && ranks->sum_ns != MISSING ? ranks->sum_ns : self);
  }
  double run = g_ascii_strtod(result_fact(result, "elapsed_ns"), NULL) * (double)result->ranks;
  GString *text = g_string_new(NULL);
  if (mpi > 0 && run > 0 && !has_several_jobs(result))
    g_string_printf(text, "MPI took %.1f%% of the run's wall-clock time%s.", 100 * mpi / run,
                    result->ranks > 1 ? ", in the mean rank" : "");
  if (!has_mpi && imbalance_is_known(result, OVER_RANKS))
    g_string_assign(text, "Waiting in MPI is in its callers' self figures; a build with the rules "
                          "MPI_* and * tells it apart.");
  if (openmp > 0)
    g_string_append_printf(text, "%sWaiting in OpenMP took %.1f%% of the time of all threads.",
                           text->len ? " " : "", 100 * openmp / measure_total(result, time));
  return g_string_free(text, text->len == 0);
}
