/* Pairs the paths of two results. In one graph, a path is its nodes. Node numbers mean nothing
 * across graphs, so there it is its source lines, counted from the function's first. */
#ifndef PAPIINSTR_CLI_DIFF_PATHS_H
#define PAPIINSTR_CLI_DIFF_PATHS_H

#include "cli/diff/changes.h"

/* As changes_of_functions, for the paths of `functions`, in which it sets graph_changed. */
GArray *changes_of_paths(const struct comparison *comparison, GArray *functions);

#endif
