#include "cli/result/rows.h"

#include "cli/base/order.h"
#include "cli/result/store.h"

static bool rows_have_graphs(enum pi_file_id file) {
  return file >= PI_FILE_NODES && file <= PI_FILE_CODE;
}

struct pi_subject row_subject(const struct row *row) {
  return (struct pi_subject){row->function->name, row->function->symbol, row->function->file,
                             row->graph ? row->graph->hash : NULL};
}

struct durations row_durations(const struct row *row) {
  struct durations durations = {0};
  PI_FOR_EACH_COLUMN(column, row->file) {
    if (column->type == PI_TYPE_BUCKETS)
      durations.histogram = &PI_CELL(struct pi_bucket_list, row->cells, column);
    else if (column->when == PI_WHEN_TIMED && column->type == PI_TYPE_FIGURE &&
             column->merge != PI_MERGE_PERCENTILE)
      durations.extremes[column->merge == PI_MERGE_MOST] = &PI_CELL(int64_t, row->cells, column);
  }
  if (row->file == PI_FILE_FUNCTIONS)
    durations.histogram = &row->function->histogram;
  return durations;
}

static int costliest_first(gconstpointer first, gconstpointer second, gpointer time) {
  const struct cost *a = &(*(struct function *const *)first)->cost;
  const struct cost *b = &(*(struct function *const *)second)->cost;
  int64_t a_time = cost_value(a, *(int *)time, INCLUSIVE);
  int64_t b_time = cost_value(b, *(int *)time, INCLUSIVE);
  if (a_time != b_time)
    return a_time < b_time ? 1 : -1;
  return DESCENDING(a->count, b->count);
}

static void visit_functions(const struct result *result, enum pi_file_id file,
                            void (*visit)(const struct row *, void *), void *context) {
  g_autoptr(GPtrArray) functions = g_ptr_array_copy(result->functions, NULL, NULL);
  int time = result_measure(result, pi_time_measures[PI_TIME_NS]);
  time = MAX(time, 0); /* or the first event */
  g_ptr_array_sort_with_data(functions, costliest_first, &time);
  for (unsigned i = 0; i < functions->len; i++) {
    struct function *function = functions->pdata[i];
    if (file == PI_FILE_FUNCTIONS && function->processes > 0)
      visit(&(struct row){file, function, NULL, function}, context);
    for (unsigned j = 0; file == PI_FILE_HISTOGRAMS && j < function->histogram.count; j++)
      visit(&(struct row){file, function, NULL, &function->histogram.buckets[j]}, context);
    for (unsigned j = 0; file == PI_FILE_SLOWEST && j < function->slowest_count; j++)
      visit(&(struct row){file, function, NULL, &function->slowest[j]}, context);
  }
}

static void visit_list(const struct result *result, enum pi_file_id file, struct graph *graph,
                       void (*visit)(const struct row *, void *), void *context) {
  const GPtrArray *list = store_list(result, file, graph);
  for (unsigned i = 0; i < list->len; i++) {
    void *link = (char *)list->pdata[i] + pi_schemas[file].size; /* see store_row */
    struct function *function = graph ? graph->function : *(struct function **)link;
    visit(&(struct row){file, function, graph, list->pdata[i]}, context);
  }
}

void rows_visit(const struct result *result, enum pi_file_id file,
                void (*visit)(const struct row *row, void *context), void *context) {
  if (file == PI_FILE_FUNCTIONS || file == PI_FILE_HISTOGRAMS || file == PI_FILE_SLOWEST)
    visit_functions(result, file, visit, context);
  else if (file == PI_FILE_CALLPATHS)
    for (struct callpath *row = result->first_root; row; row = callpath_next(row))
      visit(&(struct row){file, row->function, NULL, row}, context);
  else if (rows_have_graphs(file))
    for (unsigned i = 0; i < result->graphs->len; i++)
      visit_list(result, file, result->graphs->pdata[i], visit, context);
  else
    visit_list(result, file, NULL, visit, context);
}

struct difference {
  struct pi_arena *arena;
  int measure, minuend, subtrahend;
};

static void add_difference(const struct row *row, void *context) {
  const struct difference *difference = context;
  PI_FOR_EACH_COLUMN(column, row->file) {
    if (column->type != (row->file == PI_FILE_SLOWEST ? PI_TYPE_VALUES : PI_TYPE_COST))
      continue;
    struct cost *cost = &PI_CELL(struct cost, row->cells, column);
    cost_take(difference->arena, cost, (unsigned)difference->measure, cost, difference->minuend);
    cost_subtract(cost, (unsigned)difference->measure, cost, difference->subtrahend);
  }
}

int result_add_difference(struct result *result, const char *name, int minuend, int subtrahend) {
  struct difference difference = {store_arena(result), store_measure(result, name), minuend,
                                  subtrahend};
  for (enum pi_file_id file = 0; file < PI_FILE_RUN; file++)
    if (file != PI_FILE_HISTOGRAMS)
      rows_visit(result, file, add_difference, &difference);
  return difference.measure;
}
