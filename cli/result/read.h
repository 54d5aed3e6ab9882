/* Adds the files of one directory to a sum. */
#ifndef PAPIINSTR_CLI_RESULT_READ_H
#define PAPIINSTR_CLI_RESULT_READ_H

#include "cli/result/history.h"
#include "cli/result/sum.h"

/* `files` has a bit for each pi_file_id to read besides run.csv and functions.csv. All of them are
 * of one snapshot, though a process may be replacing them. */
void read_directory(struct sum *sum, const char *directory, unsigned files);
/* Adds to the functions that the result has timed their slowest calls that ended in the span, which
 * begins at a snapshot. Each snapshot lists those since the one before. */
void read_slow_calls(struct result *result, const struct span *span);

#endif
