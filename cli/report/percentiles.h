/* The percentiles of a sum come from its parts' histograms, which are ten times the size of all
 * else that a report reads. */
#ifndef PAPIINSTR_CLI_REPORT_PERCENTILES_H
#define PAPIINSTR_CLI_REPORT_PERCENTILES_H

#include "cli/report/listing.h"

/* Whether to read them: they are small, or the options name a percentile. One directory has its
 * percentiles already. */
bool histograms_are_wanted(const GPtrArray *directories, const struct report_options *options);

#endif
