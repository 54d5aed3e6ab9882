/* The hooks that units call. All units get pi_hooks, unless the process is paused or has foreign
 * threads. The functions here need the lock. */
#ifndef PAPIINSTR_RUNTIME_RECORD_HOOKS_H
#define PAPIINSTR_RUNTIME_RECORD_HOOKS_H

#include "runtime/record/sites.h"

/* Those that suit the run. Each is set once, and can then be called without the lock. */
PI_SHARED struct pi_hooks pi_hooks;

/* Once, with the two that a higher layer has. */
void pi_hooks_start(uintptr_t (*notice)(uint64_t notice, uintptr_t argument),
                    void (*unload)(struct pi_unit *unit));
/* Once the measures and their reader are known. */
void pi_choose_probes(void);
void pi_hooks_connect(const struct pi_unit_record *unit);
/* For all units, as a pause begins or ends, and before the first foreign thread starts. */
void pi_hooks_renew(void);

#endif
