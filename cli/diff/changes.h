/* What differs between two results. */
#ifndef PAPIINSTR_CLI_DIFF_CHANGES_H
#define PAPIINSTR_CLI_DIFF_CHANGES_H

#include "cli/view/selection.h"

enum side {
  OLD,
  NEW,
  SIDE_COUNT,
};

struct comparison {
  struct result *results[SIDE_COUNT];
  int measures[SIDE_COUNT];
  enum scope scope;
};

/* A function, or a path through one. Where it is absent, its count and value are 0. */
struct change {
  const struct function *functions[SIDE_COUNT]; /* null where the function is absent */
  const struct path *path;                      /* the newer one; null for a function */
  bool present[SIDE_COUNT];
  double counts[SIDE_COUNT];
  double values[SIDE_COUNT];   /* NaN if not measured */
  double bias, squared_chance; /* of the error */
  double units; /* the calls or items that `values` are for each of; 0 if they are totals */
  bool graph_changed;
  bool has_no_caller; /* folded, with cost that no caller could take */
};

const struct function *change_function(const struct change *change);
/* By its old name or its new one. */
bool change_is_selected(const struct change *change, const struct selection *selection);
/* Whether it is a function that no run timed. */
bool change_is_counted_only(const struct change *change);
double change_growth(const struct change *change);
/* The same in all: what the new run would save without it. */
double change_excess(const struct change *change);
double change_error(const struct change *change);
void change_add(struct change *change, const struct comparison *comparison, enum side side,
                const struct cost *cost);

/* Puts the largest of an array of struct change first. */
void changes_sort(GArray *changes);

#endif
