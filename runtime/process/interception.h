/* Which of the program's calls into the C library come to the runtime first. */
#ifndef PAPIINSTR_RUNTIME_PROCESS_INTERCEPTION_H
#define PAPIINSTR_RUNTIME_PROCESS_INTERCEPTION_H

#include <stdbool.h>

/* Comes before all else that the runtime does, and acts once. False if some calls may pass us by,
 * and then the runtime must hide nothing that they would show. */
bool pi_intercept(void);

long pi_program_syscall(long number, ...);

#endif
