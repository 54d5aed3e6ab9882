/* A member of the static runtime for the names that get no --wrap. Of their wrappers, only the one
 * that execvp uses can be called. */
#include "runtime/process/exec.h"

#include <unistd.h>

int pi_real_execvpe(const char *name, char *const arguments[], char *const variables[]) {
  return execvpe(name, arguments, variables);
}

static void never_called(void) {
  __builtin_trap();
}

#define UNUSED_ORIGINAL(name)                                                                      \
  void unused_##name(void) __asm__("__real_" #name) __attribute__((alias("never_called")))

UNUSED_ORIGINAL(setuid);
UNUSED_ORIGINAL(seteuid);
UNUSED_ORIGINAL(setreuid);
UNUSED_ORIGINAL(setresuid);
UNUSED_ORIGINAL(daemon);
UNUSED_ORIGINAL(abort);
UNUSED_ORIGINAL(__libc_start_main);
