/* Writing files takes more stack than a fiber or a small thread may have left. */
#ifndef PAPIINSTR_RUNTIME_BASE_OWN_STACK_H
#define PAPIINSTR_RUNTIME_BASE_OWN_STACK_H

/* Runs `work` on a new stack, or on the caller's if there is no memory. Needs a guard. */
void pi_on_own_stack(void (*work)(void *), void *argument);

#endif
