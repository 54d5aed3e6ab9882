/* What a user can do about probes that took much of the run. */
#ifndef PAPIINSTR_RUNTIME_SNAPSHOT_CURE_H
#define PAPIINSTR_RUNTIME_SNAPSHOT_CURE_H

#include "runtime/snapshot/copy.h"

/* A clause for the kind of probe that ran most often in this list of threads. */
const char *pi_cure_for_probes(const struct pi_thread_copy *threads);

#endif
