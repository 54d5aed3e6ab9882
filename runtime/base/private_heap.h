/* The loader and the C library allocate through the program's malloc, also when they work for the
 * runtime. Where that is not the C library's own, their pointers to it are led past a small heap of
 * ours. They stay so for good, since either may free a block of that heap at any later time.
 *
 * This runs in the runtime and, before that is loaded, as early_heap.c. So it imports nothing, and
 * has no variable that needs relocating. */
#ifndef PAPIINSTR_RUNTIME_BASE_PRIVATE_HEAP_H
#define PAPIINSTR_RUNTIME_BASE_PRIVATE_HEAP_H

#include "runtime/base/modules.h"

/* From now on our heap serves each thread for which `is_wanted`, until it is used up. `runtime` is
 * where the runtime is loaded, or 0 before. False if nothing was changed. */
bool pi_private_heap_start(const struct r_debug *loader, uintptr_t runtime,
                           bool (*is_wanted)(void));

#endif
