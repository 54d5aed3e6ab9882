/* --from and --to. A command that has window_parser as a child needs nothing more: result_find,
 * result_load and trace_read keep to the window, and the result's first note says which it is. */
#ifndef PAPIINSTR_CLI_RESULT_WINDOW_H
#define PAPIINSTR_CLI_RESULT_WINDOW_H

#include "cli/result/history.h"

#include <argp.h>

extern const struct argp window_parser;

/* Finds each directory's span, and removes those that have none. */
void window_choose(GPtrArray *directories);
/* From a directory to its struct span; null if neither option was given. */
GHashTable *window_spans(void);
/* Which snapshots of these directories are used; null if neither option was given. */
char *window_description(const GPtrArray *directories);
/* The same on standard error, for a command that shows no notes. */
void window_say(const GPtrArray *directories);

#endif
