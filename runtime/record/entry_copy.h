/* A copy of an entry of a thread's tables, with all that belongs to it. */
#ifndef PAPIINSTR_RUNTIME_RECORD_ENTRY_COPY_H
#define PAPIINSTR_RUNTIME_RECORD_ENTRY_COPY_H

#include "runtime/record/saving.h"

/* If the thread changes the entry meanwhile, the copy is torn, but nothing is read out of bounds.
 * Null if memory ran out. */
void *pi_copy_entry(struct pi_saving *saving, struct pi_arena *arena, enum pi_entry_kind kind,
                    const struct pi_entry *entry);

#endif
