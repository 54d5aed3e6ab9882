/* What the options of several subcommands mean. */
#ifndef PAPIINSTR_CLI_OPTIONS_H
#define PAPIINSTR_CLI_OPTIONS_H

#include "cli/result/result.h"

#include <argp.h>

#define PATH_HELP                                                                                  \
  "A PATH is a result, or a directory of results, which are summed. The default is the newest "    \
  "run under $PAPIINSTR_DIR or ./papiinstr-out."
#define FILTER_HELP "Only functions whose name has this text or matches this glob; repeatable"

/* Wrong usage unless the argument is a number from 0 up. */
unsigned option_count(const struct argp_state *state, const char *argument);
/* `unit` may follow the number. */
double option_real(const struct argp_state *state, const char *argument, const char *unit);

/* Whether one of `patterns`, an array of char *, picks the function. No patterns pick all. */
bool patterns_pick(const GPtrArray *patterns, const struct function *function);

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
