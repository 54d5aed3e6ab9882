/* PAPIINSTR_INTERVAL: a thread that rewrites the results while the program runs. */
#ifndef PAPIINSTR_RUNTIME_PROCESS_INTERVAL_H
#define PAPIINSTR_RUNTIME_PROCESS_INTERVAL_H

/* Starts that thread, if the variable is set. Signals must be blocked. */
void pi_interval_start(void);

#endif
