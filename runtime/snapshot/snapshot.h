/* A snapshot is made in steps, and none does any I/O:
 *
 *   1. copy each thread while it is held (copy.h)
 *   2. under sampling, add estimates (estimate.h)
 *   3. decide which functions are counted-only (untimed.h)
 *   4. fold those into their callers, and sum the copies into rows (thread_rows.h, rows.h) */
#ifndef PAPIINSTR_RUNTIME_SNAPSHOT_SNAPSHOT_H
#define PAPIINSTR_RUNTIME_SNAPSHOT_SNAPSHOT_H

#include "runtime/snapshot/rows.h"

/* Needs the lock. With `ending`, all threads are held at once and stay so, else one at a time.
 * pi_release_threads must follow either way, also if the arenas' handler was called. */
void pi_snapshot_take(struct pi_snapshot *snapshot, bool ending);

#endif
