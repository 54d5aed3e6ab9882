/* The simulated misses of each line, summed over all threads' models. */
#ifndef PAPIINSTR_RUNTIME_SNAPSHOT_LINES_H
#define PAPIINSTR_RUNTIME_SNAPSHOT_LINES_H

#include "runtime/snapshot/rows.h"

void pi_add_lines(struct pi_snapshot *snapshot);

#endif
