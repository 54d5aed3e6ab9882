/* Sorts lines, keeps the first few and prints them with their metrics. */
#ifndef PAPIINSTR_CLI_REPORT_LISTING_H
#define PAPIINSTR_CLI_REPORT_LISTING_H

#include "cli/view/metric.h"
#include "cli/view/selection.h"
#include "cli/view/short_calls.h"

struct report_options {
  struct selection selection;
  const char *sort, *columns; /* null for the defaults */
  bool reverse;
  bool items_apart;   /* they have a table of their own, so the others need not have them */
  unsigned top;       /* 0 for all */
  unsigned top_lines; /* the same, for the table of source lines */
  unsigned sourced_paths, opened_calls;
  const GPtrArray *directories; /* that the result was read from */
  GPtrArray *source_directories;
};

struct listing;

/* What sets one of the report's tables apart. */
struct listing_kind {
  const char *title;
  const char *count_heading, *each_heading; /* where a line is not about calls */
  bool inclusive;                           /* sorted by inclusive figures unless told */
  bool of_lines;                            /* its items are source lines */
  bool by_wall_clock;                       /* and by time, not time on the CPU */
  bool of_calls;                            /* each cost starts a struct calls_row */
  bool of_callpaths;                        /* its items are call paths */
  bool of_waiting;                          /* about time off the CPU, unless told */
  const char *legend;                       /* printed below; may be null */
  const char *detail_heading;
  enum need detail_need;
  char *(*detail)(const struct line *line); /* may be null */
  char *(*name)(const struct line *line);   /* null for the function's label */
  /* Which columns it has unless told; null for the usual ones. */
  bool (*shows)(const struct listing *listing, const struct metric *metric);
  /* What it is sorted by, whatever the options say; may be null. */
  double (*rank)(const struct line *line);
};

struct listing {
  const struct result *result;
  const struct report_options *options;
  const struct listing_kind *kind;
  struct short_calls short_calls;
  GPtrArray *metrics;
  const struct metric *sort; /* null when sorting by name or file */
  GArray *lines;             /* of struct line */
  unsigned offered;
};

/* Wrong usage if the options name a column that the result does not have. */
void listing_check_options(const struct result *result, const struct report_options *options);

struct listing listing_new(const struct result *result, const struct report_options *options,
                           const struct listing_kind *kind);
/* Adds a line if the options' selection picks its function. */
void listing_offer(struct listing *listing, const struct function *function,
                   const struct cost *cost, const void *item);
void listing_sort(struct listing *listing);
void listing_keep_top(struct listing *listing);
/* Moves each function's lines up to its first. */
void listing_group(struct listing *listing);
bool listing_has_values(const struct listing *listing, const struct metric *metric);
/* Prints nothing if there are no lines. `subject` follows the title and may be empty. */
void listing_print(const struct listing *listing, const char *subject);
/* Frees the listing and returns whether it had lines. */
bool listing_clear(struct listing *listing);
/* Prints, then clears. */
bool listing_finish(struct listing *listing, const char *subject);

#endif
