/* Prints the nanoseconds that each of OpenMP's constructs takes with next to no work in it. */
#include "testsuite/bench/timing.h"

#include <omp.h>
#include <stdio.h>

enum {
  ROUNDS = 9,
  NS_IN_A_ROUND = 2000000,
  CACHE_LINE = 128,
};

static _Alignas(CACHE_LINE) omp_lock_t shared_lock;
static _Alignas(CACHE_LINE) volatile long total;

MEASURED void region(long count) {
  for (long i = 0; i < count; i++) {
#pragma omp parallel
    opaque(0);
  }
}

MEASURED void region_of_10_us(long count) {
  for (long i = 0; i < count; i++) {
#pragma omp parallel
    for (double end = wall_ns() + 10000; wall_ns() < end;)
      ;
  }
}

MEASURED void barrier(long count) {
#pragma omp parallel
  for (long i = 0; i < count; i++) {
#pragma omp barrier
  }
}

MEASURED void own_lock(long count) {
#pragma omp parallel
  {
    omp_lock_t lock;
    omp_init_lock(&lock);
    for (long i = 0; i < count; i++) {
      omp_set_lock(&lock);
      omp_unset_lock(&lock);
    }
    omp_destroy_lock(&lock);
  }
}

MEASURED void contended_lock(long count) {
#pragma omp parallel for
  for (long i = 0; i < count; i++) {
    omp_set_lock(&shared_lock);
    total = total + 1;
    omp_unset_lock(&shared_lock);
  }
}

MEASURED void lone_critical(long count) {
  for (long i = 0; i < count; i++) {
#pragma omp critical
    total = total + 1;
  }
}

MEASURED void contended_critical(long count) {
#pragma omp parallel
  lone_critical(count / omp_get_num_threads());
}

MEASURED void task(long count) {
#pragma omp parallel
#pragma omp single
  for (long i = 0; i < count; i++) {
#pragma omp task
    total = i;
#pragma omp taskwait
  }
}

HELPER void report(const char *name, void (*construct)(long)) {
  double times[ROUNDS], each = NS_IN_A_ROUND / 10.0;
  for (int round = -2; round < ROUNDS; round++) {
    long count = 2 + (long)(NS_IN_A_ROUND / each);
    double start = wall_ns();
    construct(count);
    each = times[round < 0 ? 0 : round] = (wall_ns() - start) / (double)count;
  }
  printf("%s %f\n", name, quantile(times, ROUNDS, 0.5));
}

#define REPORT(construct) report(#construct, construct)

int main(void) {
  omp_init_lock(&shared_lock);
  REPORT(region);
  REPORT(region_of_10_us);
  REPORT(barrier);
  REPORT(own_lock);
  REPORT(contended_lock);
  REPORT(lone_critical);
  REPORT(contended_critical);
  REPORT(task);
  return 0;
}
