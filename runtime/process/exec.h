/* exec in all its forms: results are written first, and the launch is passed on. */
#ifndef PAPIINSTR_RUNTIME_PROCESS_EXEC_H
#define PAPIINSTR_RUNTIME_PROCESS_EXEC_H

#include "runtime/base/kernel.h"
#include "runtime/process/replacement.h"

/* SYS_execve or SYS_execveat. */
long pi_raw_exec(const struct pi_system_call *call);

int pi_program_execve(const char *path, char *const arguments[], char *const variables[]);
int pi_program_execveat(int at, const char *path, char *const arguments[], char *const variables[],
                        int flags);
int pi_program_fexecve(int fd, char *const arguments[], char *const variables[]);
int pi_program_execv(const char *path, char *const arguments[]);
int pi_program_execvp(const char *name, char *const arguments[]);
int pi_program_execl(const char *path, const char *first, ...);
int pi_program_execle(const char *path, const char *first, ...);
int pi_program_execlp(const char *path, const char *first, ...);
PI_WRAPPED(int, execvpe, (const char *name, char *const arguments[], char *const variables[]));

#endif
