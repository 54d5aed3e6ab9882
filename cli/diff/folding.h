/* Where one run timed a function and the other only counted it, its cost is in its own row on one
 * side and in its callers' on the other. Folding it on both sides makes the callers comparable. */
#ifndef PAPIINSTR_CLI_DIFF_FOLDING_H
#define PAPIINSTR_CLI_DIFF_FOLDING_H

#include "cli/diff/changes.h"

struct folding {
  GArray
      *changes; /* of struct change: the selected functions that were folded, as they were before */
  GHashTable *callers; /* the functions that now hold their cost */
};

/* Needs LOAD_CALLPATHS. Does nothing when calls are compared. */
struct folding fold_alike(const struct comparison *comparison, const struct selection *selection);
/* Whether the function holds the cost of a selected one, and so is compared in its place. */
bool folding_stands_in(const struct folding *folding, const struct change *change);
void folding_clear(struct folding *folding);

#endif
