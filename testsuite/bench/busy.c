/* busy THREADS: forks and exits while that many threads call a function without end. Prints the
 * seconds that fork took, and when exit began. */
#include "testsuite/bench/timing.h"

#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static pthread_barrier_t all_calling;

MEASURED void work(void) {
  opaque(0);
}

static void *call_forever(void *unused) {
  work();
  pthread_barrier_wait(&all_calling);
  for (;;)
    work();
  return unused;
}

int main(int argc, char **argv) {
  unsigned count = (unsigned)strtoul(argv[argc - 1], NULL, 10);
  pthread_barrier_init(&all_calling, NULL, count + 1);
  for (pthread_t thread; count; count--)
    require(pthread_create(&thread, NULL, call_forever, NULL) == 0);
  pthread_barrier_wait(&all_calling);
  usleep(100000);
  double start = wall_ns();
  pid_t child = fork();
  if (child == 0)
    _exit(0);
  double forked = wall_ns();
  require(waitpid(child, NULL, 0) == child);
  printf("fork %f\nexit %f\n", (forked - start) / 1e9, wall_ns() / 1e9);
}
