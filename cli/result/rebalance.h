/* Balances over threads cannot be subtracted, so those of a window are found again. */
#ifndef PAPIINSTR_CLI_RESULT_REBALANCE_H
#define PAPIINSTR_CLI_RESULT_REBALANCE_H

#include "cli/result/result.h"

/* For one process. A function's follow from its sites. A call path's are known where it has one
 * thread, or all of its function's time; otherwise only the number of its threads is. */
void rebalance(struct result *result);

#endif
