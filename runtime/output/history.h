/* The kept snapshots: results of their own under PI_SNAPSHOTS, named by their numbers. Each appears
 * and goes in one step. All of this is for the writer of results. */
#ifndef PAPIINSTR_RUNTIME_OUTPUT_HISTORY_H
#define PAPIINSTR_RUNTIME_OUTPUT_HISTORY_H

#include "common/results/writer.h"
#include "runtime/output/folder.h"

/* That of the snapshot which is kept next. They count from 1. */
uint64_t pi_history_next_number(void);
/* Keeps the files that `writer` has just left in `stage` under their hidden names, and thins out
 * the earlier snapshots. `label` is "" for none. False, after a message, if it cannot. */
bool pi_history_add(struct pi_directory directory, int stage, const struct pi_writer *writer,
                    const char *label, uint64_t elapsed_ns);
/* In a forked child. */
void pi_history_forget(void);

#endif
