/* call THREADS CALLS: prints the nanoseconds that a call of a tiny function takes, in the best of
 * several rounds on the slowest thread. A macro chooses what goes around the function's work. */
#include "runtime/base/machine.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define UNSEEN __attribute__((no_instrument_function, no_profile_instrument_function))

#if defined(TIMER_PAIR)
static _Thread_local uint64_t total;
#define BEFORE() uint64_t start = pi_ticks()
#define AFTER() total += pi_ticks() - start
#elif defined(REGION)
#include "papiinstr.h"
#define BEFORE() papiinstr_begin("tiny region")
#define AFTER() papiinstr_end("tiny region")
#elif defined(PAPI_REGION)
#include <papi.h>
#define BEFORE() require(PAPI_hl_region_begin("tiny region") == PAPI_OK)
#define AFTER() PAPI_hl_region_end("tiny region")
#elif defined(PAPI_PAIR)
#include <papi.h>
static int events = PAPI_NULL;
static long long count;
#define BEFORE() PAPI_read(events, &count)
#define AFTER() PAPI_read(events, &count)
#else
#define BEFORE()
#define AFTER()
#endif

enum {
  ROUNDS = 21,
  MOST_THREADS = 64,
};

static long calls;
static pthread_barrier_t together;

UNSEEN static inline void require(int condition) {
  if (!condition)
    exit(1);
}

__attribute__((noipa)) unsigned tiny(unsigned value) {
  BEFORE();
  value = value * 2654435761U + 1;
  AFTER();
  return value;
}

__attribute__((noipa, no_profile_instrument_function)) unsigned caller(long count) {
  unsigned value = 0;
  while (count--)
    value = tiny(value);
  return value;
}

UNSEEN static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

UNSEEN static void *run_rounds(void *result) {
  double *best = result;
  for (int round = 0; round < ROUNDS; round++) {
    pthread_barrier_wait(&together);
    double start = now();
    caller(calls);
    double each = (now() - start) / (double)calls;
    if (!round || each < *best)
      *best = each;
  }
  return NULL;
}

UNSEEN int main(int argc, char **argv) {
  require(argc == 3);
  long thread_count = strtol(argv[1], NULL, 10);
  calls = strtol(argv[2], NULL, 10);
  require(thread_count >= 1 && thread_count <= MOST_THREADS);
#ifdef PAPI_PAIR
  require(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT &&
          PAPI_create_eventset(&events) == PAPI_OK &&
          PAPI_add_named_event(events, "perf::PAGE-FAULTS") == PAPI_OK &&
          PAPI_start(events) == PAPI_OK);
#endif
  pthread_t threads[MOST_THREADS];
  double best[MOST_THREADS] = {0};
  pthread_barrier_init(&together, NULL, (unsigned)thread_count);
  for (long i = 1; i < thread_count; i++)
    pthread_create(&threads[i], NULL, run_rounds, &best[i]);
  run_rounds(&best[0]);
  for (long i = 1; i < thread_count; i++) {
    pthread_join(threads[i], NULL);
    if (best[i] > best[0])
      best[0] = best[i];
  }
  printf("%.3f\n", best[0]);
}
