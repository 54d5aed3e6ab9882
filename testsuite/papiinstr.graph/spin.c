/* Ends by a signal while it spins in a loop with no calls, and prints how far it had come. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static volatile long rounds;
static volatile int stop;

static inline void step(long round) {
  rounds = round;
}

static void endless(void) {
  for (long round = 0;; round++)
    step(round);
}

static void polling(void) {
  for (long round = 0; !stop; round++)
    step(round);
}

static void *interrupt(void *unused) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, NULL);
  while (rounds < 1000000)
    usleep(1000);
  printf("%ld", rounds);
  fflush(stdout);
  kill(getpid(), SIGTERM);
  return unused;
}

int main(int argc, char **argv) {
  pthread_t other;
  if (argc != 2 || pthread_create(&other, NULL, interrupt, NULL))
    return 1;
  if (strcmp(argv[1], "endless") == 0)
    endless();
  polling();
  return 0;
}
