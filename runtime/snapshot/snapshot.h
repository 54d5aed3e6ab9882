/* A snapshot is made in steps, and none does any I/O:
 *
 *   1. copy each thread as it was at one moment (runtime/record/cut.h, copy.h)
 *   2. under sampling, add estimates (estimate.h)
 *   3. decide which functions are counted-only (untimed.h)
 *   4. fold those into their callers, and sum the copies into rows (thread_rows.h, rows.h) */
#ifndef PAPIINSTR_RUNTIME_SNAPSHOT_SNAPSHOT_H
#define PAPIINSTR_RUNTIME_SNAPSHOT_SNAPSHOT_H

#include "runtime/snapshot/rows.h"

enum pi_snapshot_kind {
  PI_PASSING_SNAPSHOT,
  PI_KEPT_SNAPSHOT,
  PI_LAST_SNAPSHOT, /* all threads are held at once and stay so */
};

/* Needs the lock, and but for the last snapshot returns with it lent. Returns the pi_time() of the
 * figures. */
uint64_t pi_snapshot_take(struct pi_snapshot *snapshot, enum pi_snapshot_kind kind);
/* Takes the lock back and releases the threads, also after the arenas' handler was called. */
void pi_snapshot_end(void);

#endif
