#include "runtime/output/value_table.h"

#include "runtime/base/options.h"
#include "runtime/base/sort.h"

#include <string.h>

static bool comes_first(const void *one, const void *other) {
  const struct pi_value_row *row = one, *other_row = other;
  const struct pi_function *function = row->entry.owner, *other_function = other_row->entry.owner;
  if (function == other_function)
    return row->sums.calls > other_row->sums.calls;
  int order = strcmp(function->description->name, other_function->description->name);
  return order ? order < 0 : function < other_function;
}

/* Nothing tells which value's calls a counted-only callee or a callee's estimate belongs to. */
static bool splits_self(const struct pi_sums *function) {
  return !function->has_inherited &&
         !(pi_options.sample && pi_sums_read(function, PI_SELF, PI_BIAS)[0]);
}

void pi_write_values(struct pi_output *output, struct pi_snapshot *snapshot,
                     struct pi_value_namer *namer) {
  struct pi_value_cells empty;
  pi_clear_cells(PI_FILE_VALUES, &empty);
  void **rows = pi_sorted_entries(&snapshot->values, &snapshot->arena, comes_first);
  for (size_t i = 0; i < snapshot->values.count; i++) {
    const struct pi_value_row *row = rows[i];
    const struct pi_function *function = row->entry.owner;
    struct pi_histogram histogram = pi_histogram_of(output, &row->durations);
    struct pi_value_cells cells = empty;
    cells.value = row->entry.key == PI_OTHER_VALUES
                      ? "other"
                      : pi_value_name(namer, row->site, row->entry.key);
    cells.histogram = pi_bucket_list_of(&histogram);
    PI_FILL_CALLS(PI_FILE_VALUES, cells, output, &row->sums, function->profiles, histogram);
    if (!splits_self(&pi_function_row(snapshot, row->site)->sums))
      for (unsigned measure = 0; measure < cells.cost.figure_count; measure++)
        cells.cost.figures[measure].value[SELF] = MISSING;
    pi_writer_set_subject(&output->writer, pi_subject_of(function));
    pi_write_row(&output->writer, &cells);
  }
}
