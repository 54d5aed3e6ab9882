#include "cli/result/sum.h"

#include "cli/result/balances.h"
#include "cli/result/store.h"

#include <string.h>

static void merge_cost(struct sum *sum, const struct pi_column *column, struct cost *total,
                       const struct cost *part, bool is_new) {
  struct pi_arena *arena = store_arena(sum->result);
  if (sum->joining && column->merge == PI_MERGE_SUM) {
    sum->different_counts += column->type != PI_TYPE_VALUES && total->count != part->count;
    for (unsigned measure = part->figure_count; measure-- > sum->first_new_measure;)
      cost_take(arena, total, measure, part, (int)measure);
  } else if (column->merge == PI_MERGE_SUM) {
    cost_add(arena, total, part);
  } else if (is_new) {
    cost_copy(arena, total, part);
  } else if (!sum->joining) {
    cost_merge(arena, column->merge, total, part);
  }
}

static void merge_text(struct sum *sum, enum pi_merge rule, const char **total, const char *part,
                       bool is_new) {
  if (is_new && rule == PI_MERGE_KEY)
    *total = part;
  else if (*part && (is_new || (rule == PI_MERGE_FIRST && !**total)))
    *total = store_text(sum->result, part);
  else if (rule == PI_MERGE_SAME && !sum->joining && strcmp(*total, part) != 0)
    *total = "mixed";
}

static void merge_balances(struct sum *sum, const struct pi_column *column,
                           struct pi_balances *total, const struct pi_balances *part) {
  if (sum->joining || !part->of[INCLUSIVE].count)
    return;
  sum->result->has |= column->when;
  balances_merge(column->merge, total, part);
}

static void merge_buckets(struct sum *sum, const struct pi_column *column,
                          struct pi_bucket_list *total, const struct pi_bucket_list *part) {
  total->lost |= !part->count;
  if (total->lost) {
    total->count = 0;
    return;
  }
  sum->result->has |= column->when;
  if (!total->capacity) /* most rows are never added to */
    *total = (struct pi_bucket_list){
        PI_NEW(store_arena(sum->result), struct pi_bucket_cells, part->count),
        .capacity = part->count};
  store_buckets(sum->result, total, part);
}

static bool has_no_ended_call(const struct sum *sum, const struct row *row,
                              const struct cost *cost) {
  const int64_t *longest = sum->has_open_calls ? row_durations(row).extremes[1] : NULL;
  return cost->count == 0 || (longest && *longest == MISSING && cost_has_figures(cost));
}

/* A row's cost comes before the cells that tell of its calls. Where one side had no calls, its
 * empty cells do not empty the sum's. */
static void merge_cells(struct sum *sum, const struct row *row, void *into, bool is_new) {
  bool total_idle = false, part_idle = false;
  struct row total_row = {row->file, row->function, row->graph, into};
  PI_FOR_EACH_COLUMN(column, row->file) {
    enum pi_merge rule = column->merge;
    if (column->of_subject || rule == PI_MERGE_DERIVED || (rule == PI_MERGE_KEY && !is_new))
      continue;
    if (pi_is_text(column)) {
      if (*PI_CELL(const char *, row->cells, column))
        sum->result->has |= column->when;
      merge_text(sum, rule, &PI_CELL(const char *, into, column),
                 PI_CELL(const char *, row->cells, column), is_new);
      continue;
    }
    if (column->type == PI_TYPE_BALANCES) {
      merge_balances(sum, column, &PI_CELL(struct pi_balances, into, column),
                     &PI_CELL(struct pi_balances, row->cells, column));
      continue;
    }
    if (column->type == PI_TYPE_BUCKETS) {
      bool has_some = PI_CELL(struct pi_bucket_list, row->cells, column).count;
      if ((has_some || !part_idle) && !sum->joining)
        merge_buckets(sum, column, &PI_CELL(struct pi_bucket_list, into, column),
                      &PI_CELL(struct pi_bucket_list, row->cells, column));
      continue;
    }
    if (pi_is_cost(column)) {
      struct cost *total = &PI_CELL(struct cost, into, column);
      const struct cost *part = &PI_CELL(struct cost, row->cells, column);
      if (column->when == PI_WHEN_ALWAYS) {
        total_idle = has_no_ended_call(sum, &total_row, total);
        part_idle = has_no_ended_call(sum, row, part);
      }
      merge_cost(sum, column, total, part, is_new);
      continue;
    }
    int64_t *total = &PI_CELL(int64_t, into, column), part = PI_CELL(int64_t, row->cells, column);
    if (part != MISSING)
      sum->result->has |= column->when;
    if (is_new || (total_idle && *total == MISSING) || (rule == PI_MERGE_FIRST && !*total))
      *total = part;
    else if (column->type == PI_TYPE_FLAG && !sum->joining)
      *total = MAX(*total, part);
    else if (rule != PI_MERGE_FIRST && !sum->joining && !(part_idle && part == MISSING))
      *total = rule == PI_MERGE_PERCENTILE ? MISSING : value_merge(rule, *total, part);
  }
}

static void add_function(struct sum *sum, const struct row *row) {
  struct function *function = row->function;
  struct pi_function_cells *cells = row->cells;
  if (cells->processes == MISSING) {
    cells->processes = 1;
    if (sum->of_several)
      cells->least = cells->most = cells->cost;
  }
  bool timed = cost_has_figures(&cells->cost);
  if (timed ? function_counted_only(function)
            : cells->cost.count > 0 && cost_has_figures(&function->cost))
    function->folded = sum->timed_in_part = true;
  merge_cells(sum, row, function, function->processes == 0);
}

/* Most rows have the text of the row before. */
static void store_keys(struct sum *sum, const struct row *row) {
  const char **recent = sum->recent;
  PI_FOR_EACH_COLUMN(column, row->file) {
    if (column->merge != PI_MERGE_KEY || column->of_subject || !pi_is_text(column))
      continue;
    const char **text = &PI_CELL(const char *, row->cells, column);
    if (!*recent || strcmp(*recent, *text) != 0)
      *recent = store_text(sum->result, *text);
    *text = *recent++;
  }
}

void *sum_add(struct sum *sum, const struct row *row) {
  if (row->file == PI_FILE_FUNCTIONS && row->function) {
    struct pi_function_cells cells = *(struct pi_function_cells *)row->cells;
    add_function(sum, &(struct row){row->file, row->function, NULL, &cells});
    return row->function;
  }
  bool is_new = false;
  void *into;
  if (row->file == PI_FILE_HISTOGRAMS) {
    into = store_bucket(sum->result, &row->function->histogram, row->cells);
  } else if (row->file == PI_FILE_SLOWEST) {
    into = sum->joining ? NULL : store_slow_call(sum->result, row->function, row->cells);
    is_new = true;
  } else {
    store_keys(sum, row);
    into = store_row(sum->result, row->file, row->function, row->graph, row->cells, &is_new);
    sum->result->has |= pi_schemas[row->file].when;
  }
  if (into)
    merge_cells(sum, row, into, is_new);
  return into;
}

struct callpath *sum_add_callpath(struct sum *sum, struct callpath *parent, const struct row *row) {
  struct callpath *into = store_callpath(sum->result, parent, row->function);
  merge_cells(sum, row, into, false);
  return into;
}

struct transfer {
  struct sum *sum;
  const struct result *part;
  int *measures;               /* for each of the sum's, its index in the part */
  struct callpath **callpaths; /* for each of the part's, the sum's */
  bool same_measures;          /* in the same order, as is usual */
  void *cells;                 /* room for one row */
  struct pi_arena scratch;
};

static void reorder_measures(struct transfer *transfer, const struct row *row) {
  unsigned count = transfer->sum->result->measures->len;
  PI_FOR_EACH_COLUMN(column, row->file) {
    if (!pi_is_cost(column))
      continue;
    struct cost *cost = &PI_CELL(struct cost, row->cells, column), original = *cost;
    *cost = (struct cost){.count = original.count};
    for (unsigned measure = original.figure_count ? count : 0; measure-- > 0;)
      cost_take(&transfer->scratch, cost, measure, &original, transfer->measures[measure]);
  }
}

static void transfer_row(const struct row *from, void *context) {
  struct transfer *transfer = context;
  struct result *result = transfer->sum->result;
  struct row row = {from->file,
                    .cells = memcpy(transfer->cells, from->cells, pi_schemas[from->file].size)};
  if (from->function) {
    struct pi_subject subject = row_subject(from);
    row.function = store_function(result, &subject);
    row.function->folded |= from->function->folded;
  }
  if (from->graph)
    row.graph = store_graph(result, row.function, from->graph->hash);
  if (!transfer->same_measures)
    reorder_measures(transfer, &row);
  if (row.file == PI_FILE_FUNCTIONS && transfer->part->processes == 1)
    ((struct pi_function_cells *)row.cells)->processes = MISSING;
  if (row.file != PI_FILE_CALLPATHS) {
    sum_add(transfer->sum, &row);
    return;
  }
  const struct callpath *callpath = from->cells;
  struct callpath *parent = callpath->parent ? transfer->callpaths[callpath->parent->index] : NULL;
  transfer->callpaths[callpath->index] = sum_add_callpath(transfer->sum, parent, &row);
}

void sum_add_result(struct sum *sum, const struct result *part) {
  struct result *result = sum->result;
  result->sampled |= part->sampled;
  for (unsigned i = 0; i < part->measures->len; i++)
    store_measure(result, part->measures->pdata[i]);
  struct transfer transfer = {sum, part, .same_measures = true,
                              .scratch.exhausted = store_arena(result)->exhausted};
  transfer.measures = PI_NEW(&transfer.scratch, int, result->measures->len + 1);
  transfer.callpaths =
      pi_arena_alloc(&transfer.scratch, (part->callpaths->len + 1) * sizeof(void *));
  for (unsigned i = 0; i < result->measures->len; i++) {
    transfer.measures[i] = result_measure(part, result->measures->pdata[i]);
    transfer.same_measures &= transfer.measures[i] == (int)i;
  }
  for (enum pi_file_id file = 0; file < PI_FILE_RUN; file++) {
    transfer.cells = pi_arena_alloc(&transfer.scratch, pi_schemas[file].size);
    rows_visit(part, file, transfer_row, &transfer);
  }
  pi_arena_release(&transfer.scratch);
}
