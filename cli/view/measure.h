/* Measures as users name them, calls included. */
#ifndef PAPIINSTR_CLI_VIEW_MEASURE_H
#define PAPIINSTR_CLI_VIEW_MEASURE_H

#include "cli/result/result.h"

#define MEASURE_COUNT (-1)

/* The measure that `name` stands for, or MEASURE_COUNT for calls; wrong usage if the result has no
 * such measure. Null stands for time if there is any, else for calls. */
int option_measure(const struct result *result, const char *name);
const char *measure_name(const struct result *result, int measure);
/* As cost_value, but MEASURE_COUNT gives the count. */
int64_t measure_value(const struct cost *cost, int measure, enum scope scope);
/* Whether some function has a figure for the measure. */
bool measure_has_figures(const struct result *result, int measure);

#endif
