/* Adds the rows of one directory's files to a result. */
#ifndef PAPIINSTR_CLI_RESULT_ROWS_H
#define PAPIINSTR_CLI_RESULT_ROWS_H

#include "cli/result/result.h"

struct input {
  const char *directory;
  const struct result *facts; /* the directory's own */
  unsigned parts;
  bool summing; /* the result is, or will be, of several processes */
  /* For a repeat of the run that is loaded: only measures from first_new_measure on are taken. */
  bool joining;
  unsigned first_new_measure;
};

/* When joining, returns how many rows have a different count in the repeat. */
size_t rows_read(struct result *result, const struct input *input);

#endif
