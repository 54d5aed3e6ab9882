/* Writes the results when a signal is about to kill the process. Our handler stands only where the
 * program left the default action, and then kills the process with the same signal. */
#ifndef PAPIINSTR_RUNTIME_PROCESS_SIGNALS_H
#define PAPIINSTR_RUNTIME_PROCESS_SIGNALS_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

void pi_signals_start(void);

/* Around the program's own signal and sigaction calls, so that it sees its action and never ours.
 */
void pi_signal_step_aside(int number);
void pi_signal_watch(int number);
bool pi_signal_is_watched(int number);

/* Around code whose handlers all end the process, as libgfortran's do: results come before them. */
uint64_t pi_watched_signals(void);
void pi_precede_fatal_handlers(uint64_t watched_before);

#endif
