/* Starts a child without glibc's fork handlers, in the way that its argument names. */
#include "testsuite/lib/workload.h"

#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>

static char stack[1 << 18];

static void work(void) {}

static int child(void *unused) {
  (void)unused;
  work();
  _exit(5);
}

int main(int argc, char **argv) {
  const char *way = argv[argc - 1];
  if (strcmp(way, "clone") == 0)
    clone(child, stack + sizeof stack, SIGCHLD, NULL);
  else if ((strcmp(way, "_Fork") == 0 ? _Fork() : syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0)) == 0)
    child(NULL);
  int status;
  wait(&status);
  work();
  printf("%d\n", status);
}
