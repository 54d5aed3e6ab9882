/* A launch is what the user started: a process, all its descendants, and under MPI all ranks. They
 * share a job and a results folder, wherever their working directories are.
 *
 * Nothing is added to the environment for that. Each process maps a few inaccessible pages whose
 * names hold both, at an agreed address, and a new program looks for them among its ancestors in
 * /proc. Only an exec after chdir that leaves no such ancestor passes a variable, which the runtime
 * removes again. */
#ifndef PAPIINSTR_RUNTIME_PROCESS_LAUNCH_H
#define PAPIINSTR_RUNTIME_PROCESS_LAUNCH_H

#include "common/arena.h"

/* Once the options are read. Sets the job, and the folder if it is inherited. */
void pi_launch_join(void);

/* The variables for exec: the same, or a copy in `arena` with one more. */
char *const *pi_launch_pass_on(char *const *variables, struct pi_arena *arena);
/* Likewise with any NAME=VALUE, unless they have that name. */
char *const *pi_with_variable(char *const *variables, const char *added, struct pi_arena *arena);

#endif
