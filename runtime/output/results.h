/* Writes the process's result directory. */
#ifndef PAPIINSTR_RUNTIME_OUTPUT_RESULTS_H
#define PAPIINSTR_RUNTIME_OUTPUT_RESULTS_H

#include <stdbool.h>

enum pi_occasion {
  PI_STILL_RUNNING,
  PI_HANDING_OVER, /* exec or daemon: another program or process carries on */
  PI_EXITING,
  PI_KILLED,
};

/* `ended` is for run.csv. It may be called many times, from any thread or a signal handler; each
 * time replaces the files. */
void pi_write_results(enum pi_occasion occasion, const char *ended);

/* The same while the process runs, and the snapshot is kept. `label` is "" for none. False if it
 * could not be. */
bool pi_write_kept_snapshot(const char *label);
/* For the thread that takes requests: makes the results say so, unless they do. */
void pi_invite_requests(void);
/* In a forked child. */
void pi_forget_results(void);

void pi_reserve_for_results(void);

#endif
