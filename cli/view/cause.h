/* Why one call was slow. */
#ifndef PAPIINSTR_CLI_VIEW_CAUSE_H
#define PAPIINSTR_CLI_VIEW_CAUSE_H

#include "cli/result/result.h"

/* "preempted", "blocked", "faulting" or "working": where most of the time went that the call took
 * beyond its function's mean. "off the CPU" if the result cannot tell the first two apart, and "-"
 * if it has no time off the CPU. */
const char *slow_call_cause(const struct result *result, const struct function *function,
                            const struct slow_call *call);
/* The measure that counts page faults; -1 if there is none, and then no call is "faulting". */
int page_fault_measure(const struct result *result);

#endif
