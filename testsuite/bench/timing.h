/* Clocks and such for the benchmarks' programs. None of it is instrumented. */
#ifndef PAPIINSTR_TESTSUITE_BENCH_TIMING_H
#define PAPIINSTR_TESTSUITE_BENCH_TIMING_H

#include <sched.h>
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

#define UNSEEN __attribute__((no_instrument_function, no_profile_instrument_function))
#define HELPER UNSEEN static inline __attribute__((always_inline))
#define MEASURED __attribute__((noipa)) static

HELPER void require(int condition) {
  if (!condition)
    exit(1);
}

HELPER double nanoseconds(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

HELPER double wall_ns(void) {
  return nanoseconds(CLOCK_MONOTONIC);
}

HELPER double cpu_ns(void) {
  return nanoseconds(CLOCK_THREAD_CPUTIME_ID);
}

/* Keeps this thread on one of the CPUs that it may use, counting round from the first. */
HELPER void stay_on_cpu(long index) {
  cpu_set_t cpus;
  require(sched_getaffinity(0, sizeof cpus, &cpus) == 0);
  int cpu = -1;
  for (index %= CPU_COUNT(&cpus); index >= 0; index -= CPU_ISSET(cpu, &cpus))
    cpu++;
  CPU_ZERO(&cpus);
  CPU_SET(cpu, &cpus);
  require(sched_setaffinity(0, sizeof cpus, &cpus) == 0);
}

UNSEEN static inline int ascending(const void *one, const void *other) {
  double left = *(const double *)one, right = *(const double *)other;
  return (left > right) - (left < right);
}

HELPER double quantile(double *values, size_t count, double share) {
  qsort(values, count, sizeof *values, ascending);
  return values[(size_t)((double)count * share)];
}

HELPER uint64_t opaque(uint64_t value) {
  __asm__ volatile("" : "+r"(value));
  return value;
}

/* Each waits for the one before, and the result is `value` again. */
HELPER uint64_t multiply(uint64_t value, int times) {
  uint64_t one = opaque(1);
#pragma GCC unroll 300
  for (int i = 0; i < times; i++)
    value = opaque(value * one);
  return value;
}

/* The floor: readings of the timer that keep what lies between them from overlapping anything else.
 * They are written here so that a change to the runtime's own cannot move it. */
#ifdef __aarch64__

HELPER uint64_t unordered_reading(void) {
  uint64_t ticks;
  __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks)::"memory");
  return ticks;
}

HELPER uint64_t closing_reading(void) {
  __asm__ volatile("dsb nshld; isb" ::: "memory");
  return unordered_reading();
}

HELPER uint64_t opening_reading(void) {
  uint64_t ticks = closing_reading();
  __asm__ volatile("isb" ::: "memory");
  return ticks;
}

#else

HELPER uint64_t unordered_reading(void) {
  uint64_t low, high;
  __asm__ volatile("rdtsc" : "=a"(low), "=d"(high)::"memory");
  return high << 32 | low;
}

HELPER uint64_t closing_reading(void) {
  uint64_t low, high;
  __asm__ volatile("rdtscp" : "=a"(low), "=d"(high)::"rcx", "memory");
  return high << 32 | low;
}

HELPER uint64_t opening_reading(void) {
  uint64_t low, high;
  __asm__ volatile("rdtscp; lfence" : "=a"(low), "=d"(high)::"rcx", "memory");
  return high << 32 | low;
}

#endif

#endif
