/* The whole-program report, in papiex's `Label: value` lines. */
#ifndef PAPIINSTR_CLI_MEASURE_SUMMARY_H
#define PAPIINSTR_CLI_MEASURE_SUMMARY_H

#include "cli/measure/launch.h"
#include "cli/result/result.h"

#include <stdio.h>

struct event_total {
  char name[PI_EVENT_NAME_SIZE];
  bool derived;
  int64_t value; /* MISSING if it was counted only inside the program */
};

struct run_summary {
  const char *executable, *options;
  struct launch first; /* the times are those of the first pass */
  time_t finish;
  GArray *events;              /* of struct event_total */
  const struct result *inside; /* the program's own results, or null */
};

void print_run_summary(FILE *out, const struct run_summary *summary);

/* One line; control characters in the value are made harmless. */
__attribute__((format(printf, 3, 4))) void print_field(FILE *out, const char *label,
                                                       const char *format, ...);

#endif
