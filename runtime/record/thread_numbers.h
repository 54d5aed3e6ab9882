/* The numbers by which results know threads. Workers reach their first probes in any order, so one
 * that has a number from OpenMP changes to that before it measures. */
#ifndef PAPIINSTR_RUNTIME_RECORD_THREAD_NUMBERS_H
#define PAPIINSTR_RUNTIME_RECORD_THREAD_NUMBERS_H

#include "runtime/base/machine.h"

/* As in the struct pi_borrowing of the thread's latest region; 0 before the first. */
PI_SHARED _Thread_local uint64_t pi_place_in_team;

/* Both are for the calling thread, and need the lock. */

/* Sets `*number` to the lowest that is free. Other threads may change it until it is fixed.
 * `earlier` counts the threads that this process has had. */
void pi_number_thread(uint64_t *number, uint64_t earlier);
void pi_fix_thread_number(uint64_t *number);

#endif
