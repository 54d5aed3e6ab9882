/* Where a file keeps the numbers of a struct cost. */
#ifndef PAPIINSTR_CLI_RESULT_COLUMNS_H
#define PAPIINSTR_CLI_RESULT_COLUMNS_H

#include "cli/result/result.h"
#include "cli/result/sheet.h"

struct measure_columns {
  int value[SCOPE_COUNT], error[SCOPE_COUNT];
};

struct cost_columns {
  int count;
  struct measure_columns *measures;
  struct cost row;
};

/* The name of a measure's column, such as error_self_time_ns for `prefix` "error_". */
char *column_name(const char *prefix, enum scope scope, const char *measure);

/* Adds to `result` the measures that the sheet has: time, cycles, `events` (comma-separated) and
 * any column with a self_ twin. Other columns are the user's own and are ignored. */
void columns_add_measures(struct result *result, const struct sheet *sheet, const char *events);
/* Looks for the columns whose names start with `prefix`. */
void cost_columns_bind(struct cost_columns *columns, struct result *result,
                       const struct sheet *sheet, const char *prefix, const char *count_name);
/* The current row's numbers, valid until the next call. */
const struct cost *cost_columns_read(struct cost_columns *columns, const struct sheet *sheet);
void cost_columns_clear(struct cost_columns *columns);

#endif
