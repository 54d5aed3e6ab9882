/* Gets between all code of the process and some functions of the C library, by changing data only.
 *
 * Words that hold such a function's address get the replacement's. So does the function's entry in
 * the C library's symbol table, where the loader finds it for calls that are not bound yet, for
 * libraries that come later and for dlsym. A namesake of the program's or an interposer keeps its
 * place, in front of the replacement. The runtime's own imports go on to the C library. */
#ifndef PAPIINSTR_RUNTIME_PROCESS_REBIND_H
#define PAPIINSTR_RUNTIME_PROCESS_REBIND_H

#include "runtime/base/modules.h"

struct pi_replacement {
  const char *name;
  void (*function)(void);
  uintptr_t original; /* set by pi_rebind; 0 if this C library lacks the name */
};

/* No other thread may be loading a library. `table` ends with a null name. False if the system
 * refuses some write, so that some calls may pass us by. */
bool pi_rebind(const struct pi_module *libc, struct pi_replacement *table);

#endif
