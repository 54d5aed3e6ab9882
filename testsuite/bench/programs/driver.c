/* PROGRAM THREADS SIZE: runs the workload on one thread, or on two with a CPU each, and prints its
 * checksum. */
#include "testsuite/bench/timing.h"

#include <pthread.h>
#include <stdio.h>

long workload(int size);

static int size;

static void *run_rival(void *unused) {
  stay_on_cpu(1);
  workload(size);
  return unused;
}

int main(int argc, char **argv) {
  require(argc == 3);
  size = (int)strtol(argv[2], NULL, 10);
  int has_rival = argv[1][0] == '2';
  pthread_t rival;
  if (has_rival) {
    require(pthread_create(&rival, NULL, run_rival, NULL) == 0);
    stay_on_cpu(0);
  }
  printf("%ld\n", workload(size));
  return has_rival ? pthread_join(rival, NULL) : 0;
}
