#ifndef PAPIINSTR_CLI_DIFF_PRINT_H
#define PAPIINSTR_CLI_DIFF_PRINT_H

#include "cli/diff/changes.h"

/* "1.20 ms -> 1.50 ms (+25.0%)". `column` names what is compared. */
char *change_text(const struct change *change, const char *column);
/* The first `top` that differ, or all if it is 0, and those that appeared or vanished. */
void print_changes(const GArray *changes, const char *title, const char *column, unsigned top);
/* Functions that only one of the runs timed. */
void print_folded(const GArray *changes, const char *column, unsigned top);

#endif
