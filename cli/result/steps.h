/* A run as a series: what happened from each snapshot to the next. */
#ifndef PAPIINSTR_CLI_RESULT_STEPS_H
#define PAPIINSTR_CLI_RESULT_STEPS_H

#include "cli/result/result.h"

struct step {
  double from_s, to_s;   /* since the start */
  const char *label;     /* of the snapshot that ends it; "" for none */
  struct result *result; /* the sum over processes; it is freed after the visit */
};

/* Visits the steps in order, within --from and --to, and none if there is only one. They end at the
 * snapshots of the process that has the most; past `most` steps, neighbours are joined. `parts` is
 * as for result_load_spans: 0 is quickest. */
void steps_visit(const GPtrArray *directories, unsigned parts, unsigned most,
                 void (*visit)(const struct step *step, void *context), void *context);

#endif
