/* Names for addresses in the executable and the shared objects, from their files' symbol tables.
 * Modules are found in /proc/self/maps: the loader's list needs its lock, which a thread that did
 * not survive a fork may hold. A file is read when an address first falls into it. */
#ifndef PAPIINSTR_RUNTIME_OUTPUT_SYMBOLS_H
#define PAPIINSTR_RUNTIME_OUTPUT_SYMBOLS_H

#include "runtime/base/table.h"

struct pi_symbols;

/* `arena` has an `exhausted` handler, and holds all that these return. */
struct pi_symbols *pi_symbols_new(struct pi_arena *arena);

/* "name", "name+0x28" inside an object, "name (file.c)" if another has the name too, or
 * "module+0x4028" if it has none. With `is_string`, a literal is its text in quotes. Null if the
 * address is in no module that can be read. */
const char *pi_address_name(struct pi_symbols *symbols, uintptr_t address, bool is_string);

#endif
