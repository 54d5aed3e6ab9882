/* A child of fork starts from zero, with results of its own. */
#ifndef PAPIINSTR_RUNTIME_PROCESS_FORK_H
#define PAPIINSTR_RUNTIME_PROCESS_FORK_H

void pi_forks_start(void);

int pi_program_clone(int (*start)(void *), void *stack, int flags, void *argument, ...);

#endif
