/* The figures of --metric, compared. */
#ifndef PAPIINSTR_CLI_DIFF_METRICS_H
#define PAPIINSTR_CLI_DIFF_METRICS_H

#include "cli/diff/changes.h"

/* Wrong usage unless every formula fits both results. */
void check_metrics(const struct comparison *comparison);
/* A table for each formula. `functions` is an array of struct change, whose order it keeps: a
 * ratio of small figures can change by any amount and mean nothing. */
void print_metrics(const struct comparison *comparison, const GArray *functions, unsigned top);

#endif
