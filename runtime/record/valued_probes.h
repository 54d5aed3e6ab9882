/* The probes of a site with items= or by=, and no timed pieces. */
#ifndef PAPIINSTR_RUNTIME_RECORD_VALUED_PROBES_H
#define PAPIINSTR_RUNTIME_RECORD_VALUED_PROBES_H

#include "common/abi.h"

/* Measuring has started. */
void pi_choose_valued_probes(struct pi_hooks *hooks);

#endif
