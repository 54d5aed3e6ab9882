/* How the time of each function and call path lies over the threads that ran it. */
#ifndef PAPIINSTR_RUNTIME_SNAPSHOT_BALANCES_H
#define PAPIINSTR_RUNTIME_SNAPSHOT_BALANCES_H

#include "common/results/balance.h"
#include "runtime/snapshot/rows.h"

/* Fills snapshot->balances, once its rows are made. */
void pi_find_balances(struct pi_snapshot *snapshot);
/* `owner` is a function, or the row of a call path. */
struct pi_balances pi_balances_of(const struct pi_snapshot *snapshot, const void *owner);

#endif
