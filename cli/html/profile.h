/* The blocks about the run and its functions. */
#ifndef PAPIINSTR_CLI_HTML_PROFILE_H
#define PAPIINSTR_CLI_HTML_PROFILE_H

#include "cli/result/result.h"

/* The run's facts, the functions and their histograms. */
void append_profile(GString *page, const struct result *result);

#endif
