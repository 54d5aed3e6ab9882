/* Adds the files of one directory to a sum. */
#ifndef PAPIINSTR_CLI_RESULT_READ_H
#define PAPIINSTR_CLI_RESULT_READ_H

#include "cli/result/sum.h"

/* `files` has a bit for each pi_file_id to read besides run.csv and functions.csv. All of them are
 * of one snapshot, though a process may be replacing them. */
void read_directory(struct sum *sum, const char *directory, unsigned files);
/* Adds to the functions that the result has timed their calls in the directory's slowest.csv that
 * ended after this time of day, unless it has them. */
void read_slow_calls(struct result *result, const char *directory, int64_t after_ns);

#endif
