/* Starts a child with a thread pointer of its own, around which nothing can be read or written. */
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
  AREA_SIZE = 1 << 20,
  CALLS = 1000,
};

int in_library(int value);

static char stack[1 << 18];
static volatile int sum, signals;

static __attribute__((noinline)) void work(int value) {
  for (int i = 0; i < value % 3; i++)
    sum += in_library(i);
}

static void count_signal(int number) {
  signals += number == SIGUSR1;
}

static int child(void *is_killed) {
  for (int i = 0; i < CALLS; i++)
    work(i);
  kill(getpid(), SIGUSR1);
  sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
  prctl(PR_SET_NAME, "child");
  if (is_killed)
    kill(getpid(), SIGTERM);
  _exit(signals + 4);
}

static __attribute__((noinline)) void in_parent(void) {
  jmp_buf target;
  if (!setjmp(target))
    sum += in_library(0);
}

int main(int argc, char **argv) {
  int shared = strcmp(argv[argc - 1], "shared") == 0 ? CLONE_VM : 0;
  sigaction(SIGUSR1, &(struct sigaction){.sa_handler = count_signal, .sa_flags = SA_ONSTACK}, NULL);
  char *area = mmap(NULL, AREA_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (int is_killed = 0; is_killed < 2; is_killed++) {
    int status = 0;
    clone(child, stack + sizeof stack, shared | CLONE_SETTLS | SIGCHLD, is_killed ? area : NULL,
          NULL, area + AREA_SIZE / 2);
    wait(&status);
    in_parent();
    printf("%d %d\n", status, sum);
  }
}
