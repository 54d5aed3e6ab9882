/* The rows of run.csv. */
#ifndef PAPIINSTR_RUNTIME_OUTPUT_RUN_TABLE_H
#define PAPIINSTR_RUNTIME_OUTPUT_RUN_TABLE_H

#include "common/results/writer.h"
#include "runtime/snapshot/rows.h"

void pi_write_run(struct pi_writer *writer, struct pi_snapshot *snapshot, const char *ended);

#endif
