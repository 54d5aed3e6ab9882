/* A thread's alternate signal stack. */
#ifndef PAPIINSTR_RUNTIME_BASE_SIGNAL_STACK_H
#define PAPIINSTR_RUNTIME_BASE_SIGNAL_STACK_H

#include <stdbool.h>

/* A handler for stack overflow needs another stack. Null if the thread has one of its own. */
void *pi_signal_stack_install(void);
void pi_signal_stack_remove(void *memory);
bool pi_on_signal_stack(void);

#endif
