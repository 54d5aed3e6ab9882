/* Writing files or a message takes more stack than a fiber, a small thread or a signal handler may
 * have left. */
#ifndef PAPIINSTR_RUNTIME_BASE_OWN_STACK_H
#define PAPIINSTR_RUNTIME_BASE_OWN_STACK_H

/* Runs `work` on such a stack, or on the caller's if there is no memory. It nests, and needs a
 * guard. */
void pi_on_own_stack(void (*work)(void *), void *argument);

#endif
