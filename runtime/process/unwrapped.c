/* A member of the static runtime that is linked only where --wrap is not given. */
#include "runtime/process/endings.h"
#include "runtime/process/exec.h"
#include "runtime/process/sandbox.h"

#include <stdlib.h>
#include <unistd.h>

int pi_real_setuid(uid_t user) {
  return setuid(user);
}

int pi_real_seteuid(uid_t effective) {
  return seteuid(effective);
}

int pi_real_setreuid(uid_t real, uid_t effective) {
  return setreuid(real, effective);
}

int pi_real_setresuid(uid_t real, uid_t effective, uid_t saved) {
  return setresuid(real, effective, saved);
}

int pi_real_execvpe(const char *name, char *const arguments[], char *const variables[]) {
  return execvpe(name, arguments, variables);
}

int pi_real_daemon(int keeps_directory, int keeps_files) {
  return daemon(keeps_directory, keeps_files);
}

void pi_real_abort(void) {
  abort();
}
