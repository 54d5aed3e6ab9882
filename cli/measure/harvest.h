/* The results that the runtime writes inside a program under `run`. Each pass has a staging
 * directory, so that they cannot be confused with those of other runs. The runtime creates it, and
 * a program without the runtime leaves nothing behind. */
#ifndef PAPIINSTR_CLI_MEASURE_HARVEST_H
#define PAPIINSTR_CLI_MEASURE_HARVEST_H

#include "cli/result/result.h"

/* A new absolute path under the directory in which the user expects results. */
char *harvest_staging(void);

bool harvest_has_results(const char *staging);
/* Null unless exactly one process has finished there. */
struct result *harvest_only_result(const char *staging);

/* Adds the events of a later pass to the same processes of the first, and discards it. */
void harvest_join(const char *first_staging, const char *staging);

/* Moves the finished processes up to where the user expects them, and returns their paths. */
GPtrArray *harvest_publish(const char *staging);

#endif
