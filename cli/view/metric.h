/* The numbers that a report can show or sort by. */
#ifndef PAPIINSTR_CLI_VIEW_METRIC_H
#define PAPIINSTR_CLI_VIEW_METRIC_H

#include "cli/result/result.h"
#include "cli/base/table.h"

/* One row of a report. */
struct line {
  const struct function *function;
  const struct cost *cost;
  const void *item; /* the site, call path, node or path, if the line is one */
  double key;       /* the value that lines are sorted by */
};

enum formula {
  FORMULA_VALUE,
  FORMULA_SHARE, /* of `factor`, the sum over all functions */
  FORMULA_ERROR,
  FORMULA_EACH,
  FORMULA_RATIO, /* to the measure `divisor`, times `factor` */
  /* These are known for whole functions only. */
  FORMULA_DURATION, /* the member of struct function at `offset` */
  FORMULA_RANK_MIN,
  FORMULA_RANK_MEAN, /* of `factor` processes */
  FORMULA_RANK_MAX,
};

struct metric {
  char *name; /* as in the CSV files, where it is there */
  struct table_column column;
  bool shown; /* by default */
  bool is_percentage;
  enum formula formula;
  int measure, divisor; /* MEASURE_COUNT for calls */
  enum scope scope;
  double factor;
  size_t offset;
};

/* An array of struct metric, in the order of display. */
GPtrArray *metrics_of(const struct result *result);
/* Wrong usage if there is none of this name. */
const struct metric *metric_named(const GPtrArray *metrics, const char *name);
/* NaN if the line has none. */
double metric_value(const struct metric *metric, const struct line *line);
char *metric_text(const struct metric *metric, const struct line *line);

#endif
