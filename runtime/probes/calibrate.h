/* Finds what the probes cost by running them. Each function runs on a scratch thread state, with
 * the lock held, and fills in its part of pi_measuring.costs, which is zero until then. */
#ifndef PAPIINSTR_RUNTIME_PROBES_CALIBRATE_H
#define PAPIINSTR_RUNTIME_PROBES_CALIBRATE_H

/* `walked` is as in pi_site. It is 0 for calls and regions. */
void pi_calibrate_calls(unsigned walked);
void pi_calibrate_walks(unsigned walked);
void pi_calibrate_regions(unsigned walked);

#endif
