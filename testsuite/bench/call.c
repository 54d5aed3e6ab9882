/* call THREADS CALLS: prints the nanoseconds that a call of a tiny function takes, in the median of
 * several rounds. With two threads, the second calls it too. A macro chooses what goes around the
 * function's work. */
#include "testsuite/bench/timing.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

#if defined(ORDERED_PAIR)
static _Thread_local uint64_t total;
#define BEFORE() uint64_t start = opening_reading()
#define AFTER() total += closing_reading() - start
#elif defined(UNORDERED_PAIR)
static _Thread_local uint64_t total;
#define BEFORE() uint64_t start = unordered_reading()
#define AFTER() total += unordered_reading() - start
#elif defined(WITH_ASM) /* so that the compiler cannot tell that it is short */
#define BEFORE() __asm__ volatile("")
#define AFTER()
#elif defined(BURSTS) /* its results are the sizes of bursts */
#define BEFORE()
#define AFTER() value %= 32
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
  MOST_TRIES = 20 * ROUNDS,
};

static atomic_bool rival_calls, done;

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

UNSEEN static void *call_until_done(void *unused) {
  stay_on_cpu(1);
  caller(1);
  rival_calls = 1;
  while (!done)
    caller(10000);
  return unused;
}

/* A round counts only if the rival's CPU clock shows that it was calling all the while. */
UNSEEN static double each_call_beside_rival(long calls) {
  pthread_t rival;
  clockid_t rival_clock;
  require(pthread_create(&rival, NULL, call_until_done, NULL) == 0 &&
          pthread_getcpuclockid(rival, &rival_clock) == 0);
  while (!rival_calls)
    sched_yield();
  stay_on_cpu(0);
  double each[ROUNDS];
  int rounds = 0;
  for (int tries = 0; tries < MOST_TRIES && rounds < ROUNDS; tries++) {
    double start = wall_ns(), rival_start = nanoseconds(rival_clock);
    caller(calls);
    double rival_ran = nanoseconds(rival_clock) - rival_start, took = wall_ns() - start;
    if (rival_ran >= 0.95 * took)
      each[rounds++] = took / (double)calls;
  }
  done = 1;
  pthread_join(rival, NULL);
  return rounds < ROUNDS ? NAN : quantile(each, ROUNDS, 0.5);
}

UNSEEN static double each_call(long calls) {
  double each[ROUNDS];
  for (int round = 0; round < ROUNDS; round++) {
    double start = wall_ns();
    caller(calls);
    each[round] = (wall_ns() - start) / (double)calls;
  }
  return quantile(each, ROUNDS, 0.5);
}

UNSEEN int main(int argc, char **argv) {
  require(argc == 3);
  long calls = strtol(argv[2], NULL, 10);
#ifdef PAPI_PAIR
  require(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT &&
          PAPI_create_eventset(&events) == PAPI_OK &&
          PAPI_add_named_event(events, "perf::PAGE-FAULTS") == PAPI_OK &&
          PAPI_start(events) == PAPI_OK);
#endif
  printf("%.3f\n", argv[1][0] == '2' ? each_call_beside_rival(calls) : each_call(calls));
}
