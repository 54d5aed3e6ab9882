/* The runtime's one thread, which writes traces, keeps a snapshot every PAPIINSTR_INTERVAL and
 * serves requests. It takes no signal, and does not keep the process alive. */
#ifndef PAPIINSTR_RUNTIME_PROCESS_OWN_THREAD_H
#define PAPIINSTR_RUNTIME_PROCESS_OWN_THREAD_H

#include <stdbool.h>

/* Starts it if there is such work. Not from a probe or a signal handler. */
void pi_own_thread_start(void);
/* For calls that the kernel refuses to a process of several threads, or that would bind it too.
 * True if it was running. The caller does not hold the lock. */
bool pi_own_thread_stop(void);

#endif
