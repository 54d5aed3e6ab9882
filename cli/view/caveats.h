/* What a reader must know before trusting a result's figures. */
#ifndef PAPIINSTR_CLI_VIEW_CAVEATS_H
#define PAPIINSTR_CLI_VIEW_CAVEATS_H

#include "cli/result/result.h"

struct caveat {
  char *text;
  bool is_serious;
};

/* An array of struct caveat, which owns their text. The run's notes are not among them. */
GArray *caveats_of(const struct result *result);
/* That probes were switched off at run time, and the cure; null if none ran. Free with g_free. */
char *switched_off_advice(const struct result *result);

#endif
