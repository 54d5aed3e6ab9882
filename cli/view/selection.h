/* Which results and functions a command is asked about. */
#ifndef PAPIINSTR_CLI_VIEW_SELECTION_H
#define PAPIINSTR_CLI_VIEW_SELECTION_H

#include "cli/result/result.h"

#define PATH_HELP                                                                                  \
  "A PATH is a result, or a directory of results, which are summed. The default is the newest "    \
  "run under $PAPIINSTR_DIR or ./papiinstr-out."
#define FILTER_HELP "Only functions whose name has this text or matches this glob; repeatable"

/* Whether one of `patterns`, an array of char *, picks the function. No patterns pick all. */
bool patterns_pick(const GPtrArray *patterns, const struct function *function);

#endif
