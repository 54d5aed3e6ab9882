/* Stands for a prebuilt library: it is compiled without the plugin. */
#include "uncompiled.h"

#include <setjmp.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

static jmp_buf protection;

int run_protected(void (*callback)(void)) {
  if (setjmp(protection))
    return 1;
  callback();
  return 0;
}

void fail_protected(void) {
  longjmp(protection, 1);
}

long raw_fork(void) {
  return syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
}

void jump_to(jmp_buf target) {
  longjmp(target, 1);
}
