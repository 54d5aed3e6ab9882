/* Tables of rows by what their imbalance costs, over ranks and over threads. */
#ifndef PAPIINSTR_CLI_REPORT_IMBALANCE_H
#define PAPIINSTR_CLI_REPORT_IMBALANCE_H

#include "cli/report/listing.h"

/* Each returns whether it had anything to print. This one lists functions, then call paths. */
bool view_imbalance(const struct result *result, const struct report_options *options);
/* Only the functions whose imbalance matters to the run. */
bool view_notable_imbalance(const struct result *result, const struct report_options *options);

#endif
