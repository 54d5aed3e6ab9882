/* Calls by which a program gives up what writing results needs: its user, its view of the file
 * system, or system calls. The runtime prepares just before. */
#ifndef PAPIINSTR_RUNTIME_PROCESS_SANDBOX_H
#define PAPIINSTR_RUNTIME_PROCESS_SANDBOX_H

#include "runtime/base/kernel.h"
#include "runtime/process/replacement.h"

#include <sys/types.h>

/* `before` is called ahead of such a call while no results are expected, and may change that. */
void pi_sandbox_start(void (*before)(void));

/* Makes any system call of the program's, and prepares if it is one of those. */
long pi_sandbox_call(const struct pi_system_call *call);

int pi_program_prctl(int option, ...);
int pi_program_chroot(const char *path);
int pi_program_pivot_root(const char *new_root, const char *old_root);
int pi_program_unshare(int flags);
int pi_program_setns(int fd, int kinds);
int pi_program_capset(void *header, const void *capabilities);
int pi_program_setfsuid(uid_t user);

/* The C library passes these on to every thread. */
PI_WRAPPED(int, setuid, (uid_t user));
PI_WRAPPED(int, seteuid, (uid_t effective));
PI_WRAPPED(int, setreuid, (uid_t real, uid_t effective));
PI_WRAPPED(int, setresuid, (uid_t real, uid_t effective, uid_t saved));

#endif
