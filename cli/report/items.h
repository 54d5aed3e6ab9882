/* The tables of items= and by=. */
#ifndef PAPIINSTR_CLI_REPORT_ITEMS_H
#define PAPIINSTR_CLI_REPORT_ITEMS_H

#include "cli/report/listing.h"

/* Each returns whether it had anything to print. */
bool view_items(const struct result *result, const struct report_options *options);
bool view_values(const struct result *result, const struct report_options *options);

#endif
