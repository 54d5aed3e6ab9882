/* Traces of any length, binned in one pass and in fixed memory.
 *
 * A bin is 2^shift ns wide, and bin B of the clock lives in slot B % BINS. When the calls seen so
 * far no longer fit, pairs of bins are joined, so between half and all of the slots are in use. */
#ifndef PAPIINSTR_CLI_HTML_TRACE_H
#define PAPIINSTR_CLI_HTML_TRACE_H

#include "cli/result/result.h"

/* The traces in `directories`, an array of char *, binned over time. */
void append_trace(GString *page, const struct result *result, const GPtrArray *directories);

#endif
