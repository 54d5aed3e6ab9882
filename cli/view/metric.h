/* The numbers that a report can show or sort by. */
#ifndef PAPIINSTR_CLI_VIEW_METRIC_H
#define PAPIINSTR_CLI_VIEW_METRIC_H

#include "cli/base/table.h"
#include "cli/view/calls_row.h"
#include "cli/view/imbalance.h"

#define SAMPLED_MARK "*"

/* One row of a report. */
struct line {
  const struct result *result; /* may be null unless a table's name or detail needs it */
  const struct function *function;
  const struct cost *cost;
  const void *item; /* the site, value, call path, node or path, if the line is one */
  const struct callpath *callpath; /* the item, if it is a call path */
  bool is_calls_row;   /* `cost` starts a struct calls_row, as a function's always does */
  bool has_no_callees; /* its inclusive figures stand for its self figures too */
  double key;          /* the value that lines are sorted by */
};

enum formula {
  FORMULA_VALUE,
  FORMULA_SHARE, /* of `factor`, the sum over all functions */
  FORMULA_ERROR,
  FORMULA_EACH,
  FORMULA_USERS,     /* `expression`, from --metric */
  FORMULA_IMBALANCE, /* `statistic`, of a function or a call path */
  FORMULA_RATIO,     /* to the measure `divisor`, times `factor` */
  /* These need a struct calls_row. */
  FORMULA_DURATION, /* its member at `offset` */
  FORMULA_ITEMS,
  FORMULA_ITEMS_EACH, /* for each call */
  FORMULA_EACH_ITEM,
  /* These are known for whole functions only. */
  FORMULA_EMPTY, /* the share of calls that are not busy */
  FORMULA_RANK_MIN,
  FORMULA_RANK_MEAN, /* of `factor` processes */
  FORMULA_RANK_MAX,
};

struct metric {
  char *name; /* as in the CSV files, where it is there */
  struct table_column column;
  bool shown; /* by default */
  bool is_percentage, is_time;
  enum formula formula;
  int measure, divisor; /* MEASURE_COUNT for calls */
  enum scope scope;
  double factor;
  size_t offset;
  struct busy_sums *busy; /* if it is of a function's busy calls only */
  struct expression *expression;
  const struct result *result;
  enum over over;
  enum statistic statistic;
};

/* An array of struct metric, in the order of display. Those of --metric are last. */
GPtrArray *metrics_of(const struct result *result);
/* Wrong usage if there is none of this name. */
const struct metric *metric_named(const GPtrArray *metrics, const char *name);
/* Whether it is about items, and so only some rows have it. */
bool metric_is_of_items(const struct metric *metric);
/* What a metric of busy calls is taken from; null for any other. */
const struct calls_sum *metric_busy_calls(const struct metric *metric,
                                          const struct function *function);
/* NaN if the line has none. */
double metric_value(const struct metric *metric, const struct line *line);
/* Whether the value describes only the calls that sampling picked, as a maximum does. */
bool metric_is_sampled(const struct metric *metric, const struct line *line);
/* Such a value is followed by SAMPLED_MARK. */
char *metric_text(const struct metric *metric, const struct line *line);

#endif
