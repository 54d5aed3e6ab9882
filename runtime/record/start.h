/* Sets up what is measured once the first site needs it, so that a count-only program loads no PAPI
 * and is not calibrated. Both need the lock, and do only what has not been done. */
#ifndef PAPIINSTR_RUNTIME_RECORD_START_H
#define PAPIINSTR_RUNTIME_RECORD_START_H

#include "runtime/record/calibrate.h"
#include "runtime/record/sites.h"

void pi_start_functions(const struct pi_unit_record *unit);
/* Takes the functions that the program calls. */
void pi_start_regions(pi_region_function *begin, pi_region_function *end);

#endif
