/* The system calls without which the runtime had better not begin something. */
#ifndef PAPIINSTR_RUNTIME_PROCESS_NEEDS_H
#define PAPIINSTR_RUNTIME_PROCESS_NEEDS_H

#include "runtime/base/seccomp.h"

enum pi_purpose {
  PI_TO_WRITE_RESULTS,
  PI_TO_RUN_THREAD, /* from pthread_create to its end */
  PI_TO_DIE,        /* of a signal that it has caught */
};

/* Under `filter`, or if that is null, under the filters that bind this thread. */
bool pi_needs_are_met(enum pi_purpose purpose, const struct pi_seccomp_filter *filter);

#endif
