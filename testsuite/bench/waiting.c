/* waiting crowded: functions that compute, sleep and do nothing share one CPU with a busy thread.
 * Prints how long each was off the CPU, by this program's own clocks.
 * waiting echo: two threads on one CPU pass a byte back and forth. Prints a round trip's time. */
#include "testsuite/bench/timing.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
  ROUND_TRIPS = 20000,
};

static int requests[2], answers[2];

MEASURED void computes(void) {
  for (int i = 0; i < 300000000; i++)
    opaque(0);
}

MEASURED void sleeps(void) {
  for (int i = 0; i < 50; i++)
    usleep(2000);
}

MEASURED void empty(void) {}

MEASURED void calls_empty(void) {
  for (int i = 0; i < 2000000; i++)
    empty();
}

UNSEEN static void *stay_busy(void *unused) {
  for (;;)
    opaque(0);
  return unused;
}

UNSEEN static void time_off_cpu(const char *name, void (*function)(void)) {
  double wall = wall_ns(), cpu = cpu_ns();
  function();
  cpu = cpu_ns() - cpu;
  printf("%s %.0f\n", name, wall_ns() - wall - cpu);
}

MEASURED void pass_byte(int to, int from) {
  char byte = 0;
  require(write(to, &byte, 1) == 1 && read(from, &byte, 1) == 1);
}

UNSEEN static void *answer(void *unused) {
  for (;;)
    pass_byte(answers[1], requests[0]);
  return unused;
}

UNSEEN int main(int argc, char **argv) {
  require(argc == 2 && pipe(requests) == 0 && pipe(answers) == 0);
  stay_on_cpu(0);
  int echo = strcmp(argv[1], "echo") == 0;
  pthread_t other;
  require(pthread_create(&other, NULL, echo ? answer : stay_busy, NULL) == 0);
  if (echo) {
    char greeting;
    require(read(answers[0], &greeting, 1) == 1);
    double start = wall_ns();
    for (int i = 0; i < ROUND_TRIPS; i++)
      pass_byte(requests[1], answers[0]);
    printf("%.1f\n", (wall_ns() - start) / ROUND_TRIPS);
  } else {
    time_off_cpu("computes", computes);
    time_off_cpu("sleeps", sleeps);
    time_off_cpu("calls_empty", calls_empty);
  }
}
