/* Reads directories into one result. */
#ifndef PAPIINSTR_CLI_RESULT_LOAD_H
#define PAPIINSTR_CLI_RESULT_LOAD_H

#include "cli/result/find.h"
#include "cli/result/store.h"

/* Which files to read besides run.csv and functions.csv. Without LOAD_HISTOGRAMS, a sum of several
 * directories has no percentiles. */
enum load_parts {
  LOAD_SITES = 1 << PI_FILE_SITES,
  LOAD_CALLPATHS = 1 << PI_FILE_CALLPATHS,
  LOAD_HISTOGRAMS = 1 << PI_FILE_HISTOGRAMS,
  LOAD_VALUES = 1 << PI_FILE_VALUES,
  LOAD_SLOWEST = 1 << PI_FILE_SLOWEST,
  LOAD_RECURSIONS = 1 << PI_FILE_RECURSIONS,
  LOAD_LINES = 1 << PI_FILE_LINES | 1 << PI_FILE_SOURCES,
  LOAD_GRAPHS = 1 << PI_FILE_NODES | 1 << PI_FILE_EDGES | 1 << PI_FILE_PATHS | 1 << PI_FILE_CODE |
                1 << PI_FILE_SOURCES,
  LOAD_ALL = (1 << PI_FILE_RUN) - 1,
};

/* The sum of `directories`, an array of char *. Memory grows with the distinct rows only. A
 * function that any of them only counted is folded in all; see fold.h. Many directories are
 * shared among processors. Under --from or --to, it is of that window; see window.h. */
struct result *result_load(const GPtrArray *directories, unsigned parts);
/* For any spans, in a table like that of window_spans. Percentiles need LOAD_HISTOGRAMS. */
struct result *result_load_spans(const GPtrArray *directories, GHashTable *spans, unsigned parts);
struct result *result_load_one(const char *directory, unsigned parts);
/* Takes from `directory`, a repeat of the same run, the measures that `result` lacks. Counts, times
 * and histograms stay. Returns how many rows ran a different number of times in the repeat. */
size_t result_join(struct result *result, const char *directory);

#endif
