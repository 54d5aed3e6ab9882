/* The table of one interval. */
#ifndef PAPIINSTR_CLI_TOP_RATES_H
#define PAPIINSTR_CLI_TOP_RATES_H

#include "cli/top/watch.h"
#include "cli/view/selection.h"

struct rates_view {
  struct selection selection;
  char *sort; /* a column's name; null for the default */
  bool reverse, by_thread;
  unsigned first, most; /* rows to skip, and to show; 0 shows all */
};

/* Wrong usage if the interval has no column to sort by of that name. */
void rates_check(const struct watch *watch, const struct rates_view *view);
/* Sorts by the column that is `steps` to the right. */
void rates_move_sort(const struct watch *watch, struct rates_view *view, int steps);
/* Two lines about the interval, then the table. Returns how many rows there are in all. */
unsigned rates_print(const struct watch *watch, const struct rates_view *view);

#endif
