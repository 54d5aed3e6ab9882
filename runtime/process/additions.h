/* On arm64, instrumented code adds to a counter in three instructions. A signal handler that came
 * between them would lose what it added to that counter, so the thread is taken back to the first.
 */
#ifndef PAPIINSTR_RUNTIME_PROCESS_ADDITIONS_H
#define PAPIINSTR_RUNTIME_PROCESS_ADDITIONS_H

#include <stdbool.h>
#include <ucontext.h>

#ifdef __aarch64__
#define PI_ADDITIONS_CAN_BE_SPLIT true
#else
#define PI_ADDITIONS_CAN_BE_SPLIT false
#endif

/* For the context that a signal has interrupted. */
void pi_restart_addition(ucontext_t *context);

#endif
