/* The C library's ways to set or read a signal's action and the signal stack. */
#ifndef PAPIINSTR_RUNTIME_PROCESS_SIGNAL_CALLS_H
#define PAPIINSTR_RUNTIME_PROCESS_SIGNAL_CALLS_H

#include "runtime/base/kernel.h"

#include <signal.h>

int pi_program_sigaction(int number, const struct sigaction *action, struct sigaction *old);
sighandler_t pi_program_signal(int number, sighandler_t handler);
sighandler_t pi_program_bsd_signal(int number, sighandler_t handler);
sighandler_t pi_program_ssignal(int number, sighandler_t handler);
sighandler_t pi_program_sysv_signal(int number, sighandler_t handler);
sighandler_t pi_program___sysv_signal(int number, sighandler_t handler); /* ISO C's `signal` */
sighandler_t pi_program_sigset(int number, sighandler_t handler);
int pi_program_siginterrupt(int number, int interrupts);
int pi_program_sigaltstack(const stack_t *stack, stack_t *old);

/* The program's syscall(SYS_rt_sigaction, ...). */
long pi_raw_sigaction(const struct pi_system_call *call);

#endif
