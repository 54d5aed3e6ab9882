/* Under sampling: the calls that no sample stands for yet, and how far off the figures can be.
 * Estimates are never fitted to each other, which would bias them. */
#ifndef PAPIINSTR_RUNTIME_SNAPSHOT_ESTIMATE_H
#define PAPIINSTR_RUNTIME_SNAPSHOT_ESTIMATE_H

#include "runtime/snapshot/rows.h"

void pi_add_estimates(struct pi_thread_copy *thread, struct pi_arena *arena);
/* Gives the rows of a call path, and of those above it, the errors of their inclusive figures. */
void pi_add_callpath_errors(const struct pi_thread_copy *thread,
                            const struct pi_callpath_copy *copy, struct pi_arena *arena);

/* The error of an estimate, from the parts of a row's sums. */
pi_wide pi_sample_error(pi_wide variance, pi_wide bias);

#endif
