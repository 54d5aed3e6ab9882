/* Measures as users name them, calls included. */
#ifndef PAPIINSTR_CLI_VIEW_MEASURE_H
#define PAPIINSTR_CLI_VIEW_MEASURE_H

#include "cli/result/result.h"

#define MEASURE_COUNT (-1)

#define TIME "time_ns"
#define OFF_CPU_TIME "off_cpu_ns"
#define PREEMPTED_TIME "preempted_ns"
/* No file has these two. */
#define CPU_TIME "cpu_ns"
#define BLOCKED_TIME "blocked_ns"

/* Adds those two, where the result has what they need. */
void derive_times(struct result *result);
/* As result_load, followed by derive_times. */
struct result *load_for_viewing(const GPtrArray *directories, unsigned parts);

/* The measure that `name` stands for, or MEASURE_COUNT for calls; wrong usage if the result has no
 * such measure. Null stands for time; without that, as under simulation, for the first event; else
 * for calls. */
int option_measure(const struct result *result, const char *name);
const char *measure_name(const struct result *result, int measure);
/* As cost_value, but MEASURE_COUNT gives the count. */
int64_t measure_value(const struct cost *cost, int measure, enum scope scope);
/* Whether some function has a figure for the measure. */
bool measure_has_figures(const struct result *result, int measure);
/* The sum of the functions' self figures. */
double measure_total(const struct result *result, int measure);

/* `patterns` are extended globs split by bars, in any letter case. The second gives the first
 * measure that matches, or -1. */
bool is_event(const struct result *result, int measure, const char *patterns);
int find_event(const struct result *result, const char *patterns);

/* Adds the measure `whole` less `part`, and returns it if every timed function has it; else -1. */
int derive_measure(struct result *result, const char *name, const char *whole, const char *part);
/* What tables rank by: time on the CPU if every timed function has it, else the default measure. */
int ranking_measure(const struct result *result);
/* Whether the measure is time off the CPU or a part of that. */
bool measure_is_waiting(const struct result *result, int measure);
/* Whether its figures are sums over several threads or processes. */
bool result_is_summed(const struct result *result);
/* Whether enough of the time was off the CPU to be shown unasked. */
bool result_has_waiting(const struct result *result);

#endif
