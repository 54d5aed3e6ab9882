/* Finds what the probes cost by running them. Each function runs on a scratch thread state, with
 * the lock held, and fills in its part of pi_measuring.costs, which is zero until then. */
#ifndef PAPIINSTR_RUNTIME_RECORD_CALIBRATE_H
#define PAPIINSTR_RUNTIME_RECORD_CALIBRATE_H

typedef void pi_region_function(const char *name);

void pi_calibrate_calls(void);
void pi_calibrate_values(void);
/* `timed_pieces` is as in pi_site. */
void pi_calibrate_graphs(unsigned timed_pieces);
void pi_calibrate_regions(pi_region_function *begin, pi_region_function *end);

#endif
