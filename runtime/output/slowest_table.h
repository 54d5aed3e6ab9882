/* slowest.csv. */
#ifndef PAPIINSTR_RUNTIME_OUTPUT_SLOWEST_TABLE_H
#define PAPIINSTR_RUNTIME_OUTPUT_SLOWEST_TABLE_H

#include "runtime/output/cells.h"
#include "runtime/output/value_names.h"

/* `ranked` has the snapshot's function rows. */
void pi_write_slowest(struct pi_output *output, struct pi_snapshot *snapshot, void **ranked,
                      struct pi_value_namer *namer);

#endif
