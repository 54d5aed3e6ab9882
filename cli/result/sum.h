/* Adds rows to a result, cell by cell, by the schema's rules. */
#ifndef PAPIINSTR_CLI_RESULT_SUM_H
#define PAPIINSTR_CLI_RESULT_SUM_H

#include "cli/result/rows.h"

struct sum {
  struct result *result;
  bool of_several;     /* the result is, or will be, of several processes */
  bool timed_in_part;  /* some function has figures in some of its rows only */
  bool has_open_calls; /* so a timed row may have calls and no durations */
  /* For a repeat of the run in `result`: only measures from first_new_measure on are taken. */
  bool joining;
  unsigned first_new_measure;
  size_t different_counts;
  const char *recent[PI_MOST_COLUMNS]; /* stored text that each column had last */
};

/* `row` has the result's own function and graph, and cells that may be changed. A call path takes
 * the other function. Both return the row that it was added to; a slow call may get none. */
void *sum_add(struct sum *sum, const struct row *row);
struct callpath *sum_add_callpath(struct sum *sum, struct callpath *parent, const struct row *row);
/* All the rows of `part`. */
void sum_add_result(struct sum *sum, const struct result *part);

#endif
