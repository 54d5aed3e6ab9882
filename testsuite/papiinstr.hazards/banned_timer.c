/* banned_timer strict|prctl: returns from the call that bans reading the timer, and goes on. */
#include "testsuite/lib/scenario.h"

#include <linux/seccomp.h>
#include <pthread.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

/* It has a loop, so that it is timed by default. */
static void *work(void *unused) {
  for (volatile int i = 0; i < 10; i++) {
  }
  return unused;
}

static void restrict_thread(int option, long mode) {
  NEEDS(prctl(option, mode, 0L, 0L, 0L) == 0);
}

int main(int argc, char **argv) {
  setvbuf(stdout, NULL, _IONBF, 0);
  work(NULL);
  if (strcmp(argv[argc - 1], "strict") == 0) {
    restrict_thread(PR_SET_SECCOMP, SECCOMP_MODE_STRICT);
    work(NULL);
    puts("strict");
    syscall(SYS_exit, 3);
  }
  restrict_thread(PR_SET_TSC, PR_TSC_SIGSEGV);
  work(NULL);
  pthread_t thread;
  MUST(pthread_create(&thread, NULL, work, NULL) == 0 && pthread_join(thread, NULL) == 0);
  pid_t child = fork();
  if (child == 0)
    work(NULL);
  else
    report_child(child);
  int mode;
  MUST(prctl(PR_GET_TSC, &mode, 0L, 0L, 0L) == 0);
  printf("mode %d\n", mode);
}
