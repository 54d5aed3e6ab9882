/* The parts of the page. Each appends its blocks, or nothing if the result lacks what it shows. */
#ifndef PAPIINSTR_CLI_HTML_PARTS_H
#define PAPIINSTR_CLI_HTML_PARTS_H

#include "cli/result/result.h"

/* Everything before the data, and everything after it. */
void append_opening(GString *page);
void append_closing(GString *page);

/* The run's facts, the functions and their histograms. */
void append_profile(GString *page, const struct result *result);
void append_call_tree(GString *page, const struct result *result);
/* The traces in `directories`, an array of char *, binned over time. */
void append_trace(GString *page, const struct result *result, const GPtrArray *directories);
/* The control-flow graphs, with their paths and layouts. */
void append_graphs(GString *page, const struct result *result);
/* The source lines around the graphs' nodes. A file is looked for under `directories`, an array of
 * char *, and then where the result says. */
void append_sources(GString *page, const struct result *result, const GPtrArray *directories);

#endif
