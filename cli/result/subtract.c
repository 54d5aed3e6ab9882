#include "cli/result/subtract.h"

#include "cli/result/facts.h"
#include "cli/result/fold.h"
#include "cli/result/rebalance.h"
#include "cli/result/rows.h"
#include "cli/result/summary.h"

#include <math.h>
#include <stdlib.h>

struct subtraction {
  struct result *later;
  struct callpath **callpaths; /* for each of the earlier result's, the later's */
  int time, ticks;             /* the indexes of these measures */
  double ns_per_tick;
};

/* Estimates, and what is taken off for the probes, can make a total fall a little. */
static int64_t difference(int64_t later, int64_t earlier) {
  return later == MISSING || earlier == MISSING ? MISSING : MAX(later - earlier, 0);
}

static void keep_within(struct cost *cost, int part, enum scope scope, int64_t whole) {
  if (whole != MISSING && cost_value(cost, part, scope) > whole)
    cost->figures[part].value[scope] = whole;
}

/* Each snapshot turns ticks into time at the rate that it found, and the least difference between
 * two rates, times a total of weeks, would swamp a short window. */
static void settle_times(const struct subtraction *subtraction, struct cost *cost) {
  const struct result *result = subtraction->later;
  int off_cpu = result_measure(result, pi_time_measures[PI_OFF_CPU_NS]);
  int preempted = result_measure(result, pi_time_measures[PI_PREEMPTED_NS]);
  for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
    int64_t ticks = cost_value(cost, subtraction->ticks, scope);
    if (ticks != MISSING && isfinite(subtraction->ns_per_tick) &&
        cost_value(cost, subtraction->time, scope) != MISSING)
      cost->figures[subtraction->time].value[scope] =
          llround((double)ticks * subtraction->ns_per_tick);
    keep_within(cost, off_cpu, scope, cost_value(cost, subtraction->time, scope));
    keep_within(cost, preempted, scope, cost_value(cost, off_cpu, scope));
  }
}

/* Measures never change while a process runs, so they have the same indexes in both. */
static void subtract_cost(const struct subtraction *subtraction, struct cost *later,
                          const struct cost *earlier) {
  if (cost_never_ran(earlier))
    return;
  later->count = difference(later->count, earlier->count);
  for (int measure = 0; measure < (int)later->figure_count; measure++) {
    cost_subtract(later, (unsigned)measure, earlier, measure);
    keep_within(later, measure, SELF, cost_value(later, measure, INCLUSIVE));
  }
  settle_times(subtraction, later);
}

static void subtract_buckets(struct pi_bucket_list *later, const struct pi_bucket_list *earlier) {
  unsigned kept = 0, at = 0;
  for (unsigned i = 0; i < later->count; i++) {
    struct pi_bucket_cells bucket = later->buckets[i];
    while (at < earlier->count && earlier->buckets[at].low_ns < bucket.low_ns)
      at++;
    if (at < earlier->count && earlier->buckets[at].low_ns == bucket.low_ns)
      bucket.count -= earlier->buckets[at].count;
    if (bucket.count > 0)
      later->buckets[kept++] = bucket;
  }
  later->count = kept;
}

/* A record that was set in between is known exactly, and otherwise only its bucket is. The same
 * record may differ a little between snapshots, with their rates. */
static void find_extremes(struct durations later, struct durations earlier) {
  const struct pi_bucket_list *list = later.histogram;
  if (!list->count || *later.extremes[1] == MISSING) {
    *later.extremes[0] = *later.extremes[1] = MISSING;
    return;
  }
  int64_t records[2] = {*later.extremes[0], *later.extremes[1]};
  for (unsigned side = 0; side < 2; side++) {
    int64_t before = *earlier.extremes[side];
    const struct pi_bucket_cells *bucket = &list->buckets[side ? list->count - 1 : 0];
    int64_t middle = bucket->low_ns + (bucket->high_ns - bucket->low_ns) / 2;
    if (before != MISSING && llabs(records[side] - before) <= 1 + before / 10000)
      *later.extremes[side] = CLAMP(middle, records[0], records[1]);
  }
}

static void subtract_cells(const struct subtraction *subtraction, const struct row *later,
                           const struct row *earlier) {
  PI_FOR_EACH_COLUMN(column, later->file) {
    if (column->when == PI_WHEN_MERGED || column->type == PI_TYPE_BUCKETS)
      continue;
    if (pi_is_cost(column))
      subtract_cost(subtraction, &PI_CELL(struct cost, later->cells, column),
                    &PI_CELL(struct cost, earlier->cells, column));
    else if (column->merge == PI_MERGE_PERCENTILE)
      PI_CELL(int64_t, later->cells, column) = MISSING;
    else if (column->merge == PI_MERGE_SUM && column->type != PI_TYPE_BALANCES)
      PI_CELL(int64_t, later->cells, column) = difference(
          PI_CELL(int64_t, later->cells, column), MAX(PI_CELL(int64_t, earlier->cells, column), 0));
  }
  struct durations durations = row_durations(later);
  if (!durations.histogram)
    return;
  subtract_buckets(durations.histogram, row_durations(earlier).histogram);
  find_extremes(durations, row_durations(earlier));
}

/* Null if the later snapshot lacks the row, as after a file was edited. */
static void *find_later(struct subtraction *subtraction, const struct row *earlier,
                        struct row *later) {
  struct result *result = subtraction->later;
  const struct function *function = earlier->function;
  later->function = store_find_function(result, function->symbol, function->file);
  if (!later->function || earlier->file == PI_FILE_FUNCTIONS)
    return later->function;
  if (earlier->file == PI_FILE_CALLPATHS) {
    const struct callpath *row = earlier->cells;
    struct callpath *parent = row->parent ? subtraction->callpaths[row->parent->index] : NULL;
    return subtraction->callpaths[row->index] =
               row->parent && !parent ? NULL : store_find_callpath(result, parent, later->function);
  }
  if (earlier->graph)
    later->graph = store_graph(result, later->function, earlier->graph->hash);
  return store_find_row(result, earlier->file, later->function, later->graph, earlier->cells);
}

static void subtract_row(const struct row *earlier, void *context) {
  struct row later = {.file = earlier->file};
  if (earlier->function && (later.cells = find_later(context, earlier, &later)))
    subtract_cells(context, &later, earlier);
}

/* When the runtime gives up on a thread, its earlier calls become unmeasured too. */
static void settle_unmeasured(const struct result *result) {
  const struct callpath *root = store_find_unmeasured(result);
  if (!root)
    return;
  g_autofree int64_t *measured = g_new0(int64_t, result->functions->len);
  for (unsigned i = 0; i < result->callpaths->len; i++) {
    const struct callpath *row = result->callpaths->pdata[i];
    measured[row->function->index] += row->parent == root ? 0 : row->cost.count;
  }
  for (struct callpath *row = root->first_child; row; row = row->next_sibling) {
    int64_t rest = difference(row->function->cost.count, measured[row->function->index]);
    row->cost.count = MIN(row->cost.count, rest);
  }
}

static bool is_idle(const struct cost *cost, int ticks) {
  bool has_ticks = cost_value(cost, ticks, INCLUSIVE) != MISSING;
  for (int measure = 0; measure < (int)cost->figure_count; measure++)
    if ((!has_ticks || measure == ticks) && cost_value(cost, measure, INCLUSIVE) > 0)
      return false;
  return cost->count <= 0;
}

static bool row_is_idle(enum pi_file_id file, void *cells, int ticks) {
  PI_FOR_EACH_COLUMN(column, file) {
    if (column->merge != PI_MERGE_SUM || column->when == PI_WHEN_MERGED)
      continue;
    if (pi_is_cost(column) ? !is_idle(&PI_CELL(struct cost, cells, column), ticks)
                           : column->type == PI_TYPE_FIGURE && PI_CELL(int64_t, cells, column) > 0)
      return false;
  }
  return true;
}

static void drop_idle_rows(GPtrArray *list, enum pi_file_id file, int ticks) {
  unsigned kept = 0;
  for (unsigned i = 0; i < list->len; i++)
    if (!row_is_idle(file, list->pdata[i], ticks))
      list->pdata[kept++] = list->pdata[i];
  g_ptr_array_set_size(list, (gint)kept);
}

/* `stays` is set for the functions of the call paths that are left. */
static void drop_idle_callpaths(struct result *result, int ticks, bool *stays) {
  GPtrArray *rows = result->callpaths;
  g_autofree bool *is_needed = g_new0(bool, rows->len);
  for (unsigned i = rows->len; i-- > 0;) {
    const struct callpath *row = rows->pdata[i];
    if ((is_needed[i] |= !is_idle(&row->cost, ticks)) && row->parent)
      is_needed[row->parent->index] = true;
  }
  unsigned kept = 0;
  for (unsigned i = 0; i < rows->len; i++) {
    struct callpath *row = rows->pdata[i];
    if (!is_needed[i])
      continue;
    stays[row->function->index] = true;
    row->index = kept;
    rows->pdata[kept++] = row;
  }
  g_ptr_array_set_size(rows, (gint)kept);
  link_call_tree(result);
}

/* As in any result, nodes and edges that did not run stay. */
static void drop_idle(struct result *result, int ticks) {
  g_autofree bool *stays = g_new0(bool, result->functions->len);
  drop_idle_callpaths(result, ticks, stays);
  const enum pi_file_id files[] = {PI_FILE_SITES, PI_FILE_VALUES, PI_FILE_RECURSIONS,
                                   PI_FILE_LINES};
  for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
    drop_idle_rows(store_list(result, files[i], NULL), files[i], ticks);
  for (unsigned i = 0; i < result->graphs->len; i++)
    drop_idle_rows(((struct graph *)result->graphs->pdata[i])->paths, PI_FILE_PATHS, ticks);
  for (unsigned i = 0; i < result->sites->len; i++)
    stays[((struct site *)result->sites->pdata[i])->function->index] = true;
  for (unsigned i = 0; i < result->values->len; i++)
    stays[((struct value *)result->values->pdata[i])->function->index] = true;
  for (unsigned i = 0; i < result->functions->len; i++) {
    struct function *function = result->functions->pdata[i];
    function->slowest_count = 0;
    if (!stays[i] && row_is_idle(PI_FILE_FUNCTIONS, function, ticks))
      function->processes = function->histogram.count = 0;
  }
}

bool subtraction_folds(const struct result *later, const struct result *earlier) {
  for (unsigned i = 0; i < earlier->functions->len; i++) {
    const struct function *before = earlier->functions->pdata[i];
    const struct function *after = store_find_function(later, before->symbol, before->file);
    if (after && !cost_never_ran(&before->cost) &&
        function_counted_only(before) != function_counted_only(after))
      return true;
  }
  return false;
}

void result_subtract(struct result *later, struct result *earlier) {
  if (subtraction_folds(later, earlier)) {
    result_fold_like(earlier, later);
    result_fold_like(later, earlier);
  }
  g_autofree struct callpath **callpaths = g_new0(struct callpath *, earlier->callpaths->len);
  struct subtraction subtraction = {
      later, callpaths, result_measure(later, pi_time_measures[PI_TIME_NS]),
      result_measure(later, pi_time_measures[PI_REAL_CYCLES]),
      1e9 / g_ascii_strtod(result_fact(later, pi_facts[PI_FACT_TIMER_HZ].name), NULL)};
  link_call_tree(earlier);
  for (enum pi_file_id file = 0; file < PI_FILE_RUN; file++)
    if (file != PI_FILE_HISTOGRAMS && file != PI_FILE_SLOWEST)
      rows_visit(earlier, file, subtract_row, &subtraction);
  link_call_tree(later);
  settle_unmeasured(later);
  drop_idle(later, subtraction.ticks);
  rebalance(later);
  facts_subtract(later, earlier);
}
