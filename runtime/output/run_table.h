/* The rows of run.csv. */
#ifndef PAPIINSTR_RUNTIME_OUTPUT_RUN_TABLE_H
#define PAPIINSTR_RUNTIME_OUTPUT_RUN_TABLE_H

#include "runtime/output/publish.h"
#include "runtime/snapshot/rows.h"

struct pi_run_facts {
  struct pi_edition edition;
  const char *ended;
  const char *control; /* null unless the process takes requests */
  uint64_t threads, paused_time;
};

void pi_write_run(struct pi_writer *writer, struct pi_snapshot *snapshot,
                  const struct pi_run_facts *facts);

#endif
