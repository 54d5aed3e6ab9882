/* Reads a sheet's rows into the cells that the schema declares for its file. */
#ifndef PAPIINSTR_CLI_RESULT_COLUMNS_H
#define PAPIINSTR_CLI_RESULT_COLUMNS_H

#include "cli/result/result.h"
#include "cli/result/sheet.h"

struct columns {
  struct bound_column {
    const struct pi_column *declared;
    int index;     /* in the sheet; of the count, for a cost */
    int *measures; /* for a cost: the index of each measure in each group; or a balance's cells */
  } bound[PI_MOST_COLUMNS];
  unsigned count;
  bool sampled; /* the sheet has a column of errors */
  struct pi_arena arena;
  /* The current row, valid until the next. A flag that the sheet lacks is MISSING. */
  struct pi_subject subject;
  void *cells;
};

/* The name of a measure's column, such as error_self_time_ns for `prefix` "error_". */
char *column_name(const char *prefix, enum scope scope, const char *measure);

/* Adds to `result` the measures that the sheet has: times, `events` (comma-separated) and any
 * column with a self_ twin. Other columns are the user's own and are ignored. */
void columns_add_measures(struct result *result, const struct sheet *sheet, const char *events);
/* `columns` is all zeros, or was bound before. Costs get the measures of `result`. */
void columns_bind(struct columns *columns, enum pi_file_id file, const struct sheet *sheet,
                  const struct result *result, bool merged);
void columns_read(struct columns *columns, const struct sheet *sheet);
void columns_clear(struct columns *columns);

#endif
