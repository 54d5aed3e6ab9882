/* Tables of functions: whole, by their waiting, for each thread, and for each site. */
#ifndef PAPIINSTR_CLI_REPORT_FUNCTIONS_H
#define PAPIINSTR_CLI_REPORT_FUNCTIONS_H

#include "cli/report/listing.h"

/* Each returns whether it had anything to print. */
bool view_functions(const struct result *result, const struct report_options *options);
bool view_waiting(const struct result *result, const struct report_options *options);
bool view_threads(const struct result *result, const struct report_options *options);
bool view_sites(const struct result *result, const struct report_options *options);

#endif
