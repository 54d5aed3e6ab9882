/* The rows of a result in memory, whatever their file. */
#ifndef PAPIINSTR_CLI_RESULT_ROWS_H
#define PAPIINSTR_CLI_RESULT_ROWS_H

#include "cli/result/result.h"

struct row {
  enum pi_file_id file;
  struct function *function; /* these two are null in files that have none */
  struct graph *graph;
  void *cells; /* the start of the row's struct */
};

struct pi_subject row_subject(const struct row *row);

/* Where a row keeps the durations of its calls; all null in files that have none. */
struct durations {
  struct pi_bucket_list *histogram;
  int64_t *extremes[2]; /* the shortest, then the longest */
};

struct durations row_durations(const struct row *row);

/* In the order of the file: functions costliest first, call paths depth first. */
void rows_visit(const struct result *result, enum pi_file_id file,
                void (*visit)(const struct row *row, void *context), void *context);

/* Gives every row a new measure, the difference of two others, and returns its index. The spread
 * over processes cannot be known, and is MISSING. */
int result_add_difference(struct result *result, const char *name, int minuend, int subtrahend);

#endif
