/* Tables of what ran inside functions: paths, with their source, nodes and edges. */
#ifndef PAPIINSTR_CLI_REPORT_PATHS_H
#define PAPIINSTR_CLI_REPORT_PATHS_H

#include "cli/report/listing.h"

/* Each returns whether it had anything to print. */
bool view_paths(const struct result *result, const struct report_options *options);
bool view_nodes(const struct result *result, const struct report_options *options);
bool view_edges(const struct result *result, const struct report_options *options);

#endif
