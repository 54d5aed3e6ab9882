/* Which functions are short, judged so that neither preemption nor a few slow calls hide one. */
#ifndef PAPIINSTR_CLI_VIEW_SHORT_CALLS_H
#define PAPIINSTR_CLI_VIEW_SHORT_CALLS_H

#include "cli/result/result.h"

/* What a result says of its probes and measures, looked up once. */
struct short_calls {
  int time, interruptions;
  double own_probes_ns; /* in each call's time, if they were not subtracted */
  double limit_ns;      /* a shorter call cannot be timed within a tenth */
};

struct short_calls short_calls_of(const struct result *result);
/* The inclusive time of a typical call. NaN if the function has no time or no calls, or if
 * sampling skipped some: those may hold rare long calls, and nearly all of its time. */
double typical_call_ns(const struct short_calls *scale, const struct function *function);
bool is_too_short(const struct short_calls *scale, const struct function *function);

#endif
