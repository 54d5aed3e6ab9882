/* What the page shows of calls besides each function's sums. */
#ifndef PAPIINSTR_CLI_HTML_CALLS_H
#define PAPIINSTR_CLI_HTML_CALLS_H

#include "cli/result/result.h"

/* The call tree, the callers and callees, the values and the slowest calls. */
void append_calls(GString *page, const struct result *result);

#endif
