/* Why a filter or a setting was refused. */
#ifndef PAPIINSTR_COMMON_FILTER_ERROR_H
#define PAPIINSTR_COMMON_FILTER_ERROR_H

#include <stdbool.h>

struct pi_filter_error {
  unsigned line; /* 0 if the fault is not on one line */
  char cause[256];
};

/* Sets error->cause and returns false. */
__attribute__((format(printf, 2, 3))) bool pi_filter_fail(struct pi_filter_error *error,
                                                          const char *format, ...);

#endif
