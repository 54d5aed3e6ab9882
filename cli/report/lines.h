/* The table of simulated events by source line. */
#ifndef PAPIINSTR_CLI_REPORT_LINES_H
#define PAPIINSTR_CLI_REPORT_LINES_H

#include "cli/report/listing.h"

/* Returns whether it had anything to print. */
bool view_lines(const struct result *result, const struct report_options *options);

#endif
