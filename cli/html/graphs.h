/* The blocks about control flow: a list of the graphs, and each graph's rows and layout. */
#ifndef PAPIINSTR_CLI_HTML_GRAPHS_H
#define PAPIINSTR_CLI_HTML_GRAPHS_H

#include "cli/result/result.h"

/* The control-flow graphs, with their paths and layouts. */
void append_graphs(GString *page, const struct result *result);
/* The simulated events on source lines, if there are any. */
void append_lines(GString *page, const struct result *result);

#endif
