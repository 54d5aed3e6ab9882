/* The tables of a report. Each function returns whether it had anything to print. */
#ifndef PAPIINSTR_CLI_REPORT_VIEWS_H
#define PAPIINSTR_CLI_REPORT_VIEWS_H

#include "cli/report/listing.h"

bool view_functions(const struct result *result, const struct report_options *options);
bool view_threads(const struct result *result, const struct report_options *options);
bool view_sites(const struct result *result, const struct report_options *options);
bool view_tree(const struct result *result, const struct report_options *options);
bool view_paths(const struct result *result, const struct report_options *options);
bool view_nodes(const struct result *result, const struct report_options *options);

#endif
