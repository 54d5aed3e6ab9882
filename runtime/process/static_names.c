/* The static runtime's way to the wrappers whose names ISO C leaves to the program. --wrap would
 * also catch the uses of a variable or function of the program's with such a name. So they are weak
 * replacements, and reach the originals by the second names that these have in libc.a. */
#include "runtime/process/endings.h"
#include "runtime/process/exec.h"
#include "runtime/process/sandbox.h"

#include <errno.h>

#ifdef PI_STATIC_RUNTIME

// NOLINTBEGIN(bugprone-macro-parentheses)
#define REPLACE(name, parameters, arguments)                                                       \
  PI_REPLACEMENT int pi_program_##name parameters;                                                 \
  int pi_program_##name parameters {                                                               \
    return pi_wrap_##name arguments;                                                               \
  }

#define REPLACE_AND_REACH(name, parameters, arguments)                                             \
  REPLACE(name, parameters, arguments)                                                             \
  int libc_##name parameters __asm__("__" #name);                                                  \
  int pi_real_##name parameters {                                                                  \
    return libc_##name arguments;                                                                  \
  }
// NOLINTEND(bugprone-macro-parentheses)

REPLACE_AND_REACH(setuid, (uid_t user), (user))
REPLACE_AND_REACH(setreuid, (uid_t real, uid_t effective), (real, effective))
REPLACE_AND_REACH(setresuid, (uid_t real, uid_t effective, uid_t saved), (real, effective, saved))
REPLACE_AND_REACH(execvpe, (const char *name, char *const arguments[], char *const variables[]),
                  (name, arguments, variables))
REPLACE(seteuid, (uid_t effective), (effective))

/* It has no second name. This is what libc's does. */
int pi_real_seteuid(uid_t effective) {
  const uid_t unchanged = (uid_t)-1;
  if (effective != unchanged)
    return libc_setresuid(unchanged, effective, unchanged);
  errno = EINVAL;
  return -1;
}

/* Its wrapper is not used: libc.a's daemon ends the parent by _exit, which is the runtime's. */
int pi_real_daemon(int keeps_directory, int keeps_files) {
  (void)keeps_directory;
  (void)keeps_files;
  __builtin_trap();
}

#endif
