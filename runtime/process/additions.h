/* Additions to inline counters that a signal has interrupted. */
#ifndef PAPIINSTR_RUNTIME_PROCESS_ADDITIONS_H
#define PAPIINSTR_RUNTIME_PROCESS_ADDITIONS_H

#include <stdbool.h>
#include <ucontext.h>

#ifdef __aarch64__
#define PI_ADDITIONS_CAN_BE_SPLIT true
#else
#define PI_ADDITIONS_CAN_BE_SPLIT false
#endif

/* On arm64, an addition is three instructions. A handler that came between them would lose what it
 * added to that counter, so the thread is taken back to the first. */
void pi_restart_addition(ucontext_t *context);

/* A loop that calls nothing keeps its counts in registers. Says so if the thread, which is about to
 * die, may have been in one. Needs the lock. */
void pi_note_unfinished_loop(const ucontext_t *context);

#endif
