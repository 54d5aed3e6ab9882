/* Another thread starts a snapshot after each of a call's first instructions in turn. A little
 * later, a signal handler waits for a snapshot of its own. Prints the calls. */
#include "testsuite/papiinstr.hazards/stepping.h"

#include <papiinstr.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <unistd.h>

enum {
  TRIALS = 60,
  STEPS_BETWEEN = 120,
  HEAD_START_US = 3000,
};

static volatile int trial, steps;
static sem_t asked;

static __attribute__((noinline)) void work(void) {
  __asm__ volatile("");
}

static bool wants_another_step(void) {
  if (steps++ == trial) {
    sem_post(&asked);
    usleep(HEAD_START_US);
  }
  return steps < trial + STEPS_BETWEEN;
}

static void after_last_step(void) {
  papiinstr_snapshot("handler");
}

static void *keep_snapshots(void *unused) {
  while (sem_wait(&asked) == 0 && trial < TRIALS)
    papiinstr_snapshot("thread");
  return unused;
}

int main(void) {
  catch_steps();
  sem_init(&asked, 0, 0);
  pthread_t thread;
  pthread_create(&thread, NULL, keep_snapshots, NULL);
  for (; trial < TRIALS; trial++) {
    work();
    steps = 0;
    START_STEPPING();
    work();
    STOP_STEPPING();
  }
  sem_post(&asked);
  pthread_join(thread, NULL);
  printf("%d", 2 * TRIALS);
}
