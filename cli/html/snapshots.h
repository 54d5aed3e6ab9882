/* What the costliest functions did from each kept snapshot to the next. */
#ifndef PAPIINSTR_CLI_HTML_SNAPSHOTS_H
#define PAPIINSTR_CLI_HTML_SNAPSHOTS_H

#include "cli/result/result.h"

/* `result` is the sum of `directories`, an array of char *. Nothing, if they kept no snapshots. */
void append_snapshots(GString *page, const struct result *result, const GPtrArray *directories);

#endif
