/* From one thread's copy to the snapshot's rows. */
#ifndef PAPIINSTR_RUNTIME_SNAPSHOT_THREAD_ROWS_H
#define PAPIINSTR_RUNTIME_SNAPSHOT_THREAD_ROWS_H

#include "runtime/snapshot/untimed.h"

void pi_add_thread_rows(struct pi_snapshot *snapshot, const struct pi_untimed *untimed,
                        struct pi_thread_copy *thread);

#endif
