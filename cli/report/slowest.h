/* Single calls that were slow, and why. */
#ifndef PAPIINSTR_CLI_REPORT_SLOWEST_H
#define PAPIINSTR_CLI_REPORT_SLOWEST_H

#include "cli/report/listing.h"

/* Returns whether it had anything to print. */
bool view_slowest(const struct result *result, const struct report_options *options);
/* One line, if some calls took far longer than is usual for their function. */
void point_to_slowest(const struct result *result, const struct report_options *options);

#endif
