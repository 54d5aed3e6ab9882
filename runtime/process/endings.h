/* The ways in which a process ends of its own will. */
#ifndef PAPIINSTR_RUNTIME_PROCESS_ENDINGS_H
#define PAPIINSTR_RUNTIME_PROCESS_ENDINGS_H

#include "runtime/output/results.h"
#include "runtime/process/replacement.h"

#include <stdbool.h>

enum {
  PI_ENDING_SIZE = 40
};

void pi_endings_start(void);

/* Returns `ended`. snprintf would take much of a signal handler's stack. */
const char *pi_name_ending(char *ended, const char *start, unsigned number);

/* Whether this thread can write results: the runtime has started in this very process, and no
 * seccomp filter forbids it. */
bool pi_can_write_results(void);
/* Writes them if so, and if any code or region has asked to be measured. */
void pi_end(enum pi_occasion occasion, const char *ended);
/* Before the system call that ends the process. */
void pi_end_now(const char *ended);

_Noreturn void pi_program__exit(int status);
_Noreturn void pi_program__Exit(int status);
PI_WRAPPED(int, daemon, (int keeps_directory, int keeps_files));
/* Not _Noreturn, so that it leaves by a jump and is in no backtrace. */
PI_WRAPPED(void, abort, (void));

#endif
