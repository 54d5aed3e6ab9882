/* Figures of one call or item, which compare between runs that did different amounts of work. */
#ifndef PAPIINSTR_CLI_DIFF_RATES_H
#define PAPIINSTR_CLI_DIFF_RATES_H

#include "cli/diff/changes.h"

/* The cost of each call of a function that had so many is known well, however small its share. */
#define MANY_CALLS 100

/* The measure that a --measure such as "self_time/call" or "p99" is made of, to be freed with
 * g_free. Null if it is no rate, or null itself. */
char *rate_measure(const char *name);

/* Gives `changes`, which are of functions, the figures of the rate `name`, each with the growth
 * that noise can explain as its error, and sorts them again. The comparison's measure stands in
 * for the rate's own. Returns the column's name, to be freed with g_free. */
char *take_rates(const struct comparison *comparison, const char *name, GArray *changes);

#endif
