/* The process's start, its units, its threads' ends, and its exit. */
#ifndef PAPIINSTR_RUNTIME_PROCESS_PROCESS_H
#define PAPIINSTR_RUNTIME_PROCESS_PROCESS_H

#include <stdbool.h>

/* Needs the lock. It starts the runtime if need be. False in a child that is not measured. */
bool pi_process_expect_results(void);

#endif
