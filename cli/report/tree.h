/* The call tree: the top call paths, each below its callers. */
#ifndef PAPIINSTR_CLI_REPORT_TREE_H
#define PAPIINSTR_CLI_REPORT_TREE_H

#include "cli/report/listing.h"

/* Returns whether it had anything to print. */
bool view_tree(const struct result *result, const struct report_options *options);

#endif
