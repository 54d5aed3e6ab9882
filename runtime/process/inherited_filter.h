/* A seccomp filter from before the runtime was loaded, such as systemd's SystemCallFilter, cannot
 * be read. So a child of ours tries the system calls that such filters tend to kill for, and the
 * runtime obeys a filter that forbids those which proved fatal. */
#ifndef PAPIINSTR_RUNTIME_PROCESS_INHERITED_FILTER_H
#define PAPIINSTR_RUNTIME_PROCESS_INHERITED_FILTER_H

#include "common/arena.h"

void pi_learn_inherited_filter(void);

/* The variables for exec. If a filter would kill the next program's runtime, they get
 * one more, under which that makes no system call at all. */
char *const *pi_pass_on_filter(char *const *variables, struct pi_arena *arena);

#endif
