/* Runs jobs that may crash or run away, in a process for each processor. */
#ifndef PAPIINSTR_CLI_RESULT_PARALLEL_H
#define PAPIINSTR_CLI_RESULT_PARALLEL_H

#include <glib.h>

struct work {
  const char *activity; /* for the progress line */
  unsigned seconds;     /* of processor time for one job; 0 for no limit */
  /* Appends its product to `output`, or nothing if it fails. */
  void (*run)(gpointer job, GString *output, void *context);
  void *context;
};

/* Starts the jobs in order, appends their products to `output` in that order, and leaves in `jobs`
 * those that had none. */
void parallel_run(const struct work *work, GPtrArray *jobs, GString *output);

#endif
