/* values.csv. */
#ifndef PAPIINSTR_RUNTIME_OUTPUT_VALUE_TABLE_H
#define PAPIINSTR_RUNTIME_OUTPUT_VALUE_TABLE_H

#include "runtime/output/cells.h"
#include "runtime/output/value_names.h"

void pi_write_values(struct pi_output *output, struct pi_snapshot *snapshot,
                     struct pi_value_namer *namer);

#endif
