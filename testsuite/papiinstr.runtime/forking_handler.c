/* A signal handler forks, often from inside a probe, and each child returns from it and goes on.
 * Prints the number of children that failed. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
  CHILDREN = 30
};

static volatile sig_atomic_t is_child, children, failures;

__attribute__((no_instrument_function)) static void fork_child(int number) {
  (void)number;
  int status = 0;
  if (fork() == 0) {
    is_child = 1;
    return;
  }
  wait(&status);
  failures += status != 0;
  if (++children < CHILDREN)
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 200}, NULL);
}

static void step(void) {
  __asm__ volatile("");
}

static void in_child(void) {
  step();
}

int main(void) {
  signal(SIGALRM, fork_child);
  raise(SIGALRM);
  while (children < CHILDREN && !is_child)
    step();
  if (is_child)
    in_child();
  else
    printf("%d\n", failures);
}
