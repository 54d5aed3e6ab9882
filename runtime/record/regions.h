/* The probes of named regions. Their public side is include/papiinstr.h. */
#ifndef PAPIINSTR_RUNTIME_RECORD_REGIONS_H
#define PAPIINSTR_RUNTIME_RECORD_REGIONS_H

#include "runtime/record/thread.h"

/* `stack` is as for a function's probe. */
void pi_begin_region(const char *name, uintptr_t stack);
void pi_end_region(const char *name, uintptr_t stack);

/* Lets the thread use `site` for its name without the process's table. False if memory ran out. */
bool pi_teach_region(struct pi_thread *thread, struct pi_site *site);

#endif
