/* The environment variables, read once at start. */
#ifndef PAPIINSTR_RUNTIME_OPTIONS_H
#define PAPIINSTR_RUNTIME_OPTIONS_H

#include "runtime/base/machine.h"

#include <stdbool.h>

enum {
  PI_LARGEST_SAMPLE = 1000000
};

struct pi_options {
  const char *events; /* null for the default */
  const char *directory;
  const char *odp_directory; /* null unless ODP's files are wanted */
  const char *filter;        /* may be null */
  const char *rank;          /* null outside MPI */
  uint64_t sample;           /* 0: every call is measured */
  bool sample_auto;
  uint64_t seed;
  uint64_t interval_ns; /* 0: only at the end */
  bool trace, through_papi, raw, quiet;
};

PI_SHARED struct pi_options pi_options;

void pi_options_read(void);

#endif
