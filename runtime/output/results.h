/* Writes the process's result directory. */
#ifndef PAPIINSTR_RUNTIME_OUTPUT_RESULTS_H
#define PAPIINSTR_RUNTIME_OUTPUT_RESULTS_H

enum pi_occasion {
  PI_STILL_RUNNING,
  PI_HANDING_OVER, /* exec or daemon: another program or process carries on */
  PI_EXITING,
  PI_KILLED,
};

/* `ended` is for run.csv. It may be called many times, from any thread or a signal handler; each
 * time replaces the files. */
void pi_write_results(enum pi_occasion occasion, const char *ended);

void pi_reserve_for_results(void);

#endif
