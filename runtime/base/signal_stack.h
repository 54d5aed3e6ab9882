/* The alternate signal stack on which a thread's stack overflow can still be handled. The program
 * never sees it, and its own handlers are moved off it. */
#ifndef PAPIINSTR_RUNTIME_BASE_SIGNAL_STACK_H
#define PAPIINSTR_RUNTIME_BASE_SIGNAL_STACK_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

/* No thread gets one before this, which gives the caller its own. */
void pi_signal_stacks_start(void);

/* Unless the thread has a stack of the program's. */
void pi_signal_stack_install(void);
/* After the program has set or disabled the thread's stack. */
void pi_signal_stack_reinstall(void);
void pi_signal_stack_remove(void);

bool pi_signal_stack_is_ours(const stack_t *stack);
/* Whether `address` is about where the thread's usual stack is. */
bool pi_is_near_thread_stack(uintptr_t address);
/* Whoever's it is. */
bool pi_on_signal_stack(void);

#endif
