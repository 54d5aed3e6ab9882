/* The source lines of the functions that have a graph or simulated events. Each file is read
 * once, and nothing else of it goes into the page. */
#ifndef PAPIINSTR_CLI_HTML_SOURCES_H
#define PAPIINSTR_CLI_HTML_SOURCES_H

#include "cli/result/result.h"

/* The source lines around theirs. `directories` are as for source_text_find. */
void append_sources(GString *page, const struct result *result, const GPtrArray *directories);

#endif
