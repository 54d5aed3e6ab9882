/* How long a snapshot holds up a thread that has 10,000 call paths and does nothing but take them,
 * or now and then a first step that needs the runtime's lock. It prints, in microseconds, the
 * median and the largest over periods of the longest time between two calls. A gap in which the
 * thread was preempted is left out: that is the scheduler's doing. */
#include "papiinstr.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

#define UNMEASURED __attribute__((no_instrument_function))

enum {
  PERIODS = 20,
  PERIOD_NS = 100000000,
  WIDTH = 100,
};

static long last, longest, switches;

static UNMEASURED long now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000 + now.tv_nsec;
}

static UNMEASURED void tick(void) {
  long now = now_ns();
  if (now - last > longest) {
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    longest = usage.ru_nivcsw == switches ? now - last : longest;
    switches = usage.ru_nivcsw;
    now = now_ns();
  }
  last = now;
}

/* clang-format off */
#define TEN(each, n) each(n##0) each(n##1) each(n##2) each(n##3) each(n##4) \
                     each(n##5) each(n##6) each(n##7) each(n##8) each(n##9)
#define HUNDRED(each) TEN(each, 0) TEN(each, 1) TEN(each, 2) TEN(each, 3) TEN(each, 4) \
                      TEN(each, 5) TEN(each, 6) TEN(each, 7) TEN(each, 8) TEN(each, 9)
#define FUNCTION(name, body) static __attribute__((noinline)) void name(void) { body; }
#define LEAF(n) FUNCTION(leaf##n, tick())
#define LEAF_NAME(n) leaf##n,
#define CALLER(n) FUNCTION(caller##n, for (int i = 0; i < WIDTH; i++) leaves[i]())
#define CALLER_NAME(n) caller##n,

HUNDRED(LEAF)
static void (*const leaves[])(void) = {HUNDRED(LEAF_NAME)};
HUNDRED(CALLER)
static void (*const callers[])(void) = {HUNDRED(CALLER_NAME)};
/* clang-format on */

static char names[WIDTH * WIDTH][8];

/* Each has a call path, a histogram and slowest calls of its own. */
static UNMEASURED void take_regions(void) {
  for (int i = 0; i < WIDTH * WIDTH; i++) {
    papiinstr_begin(names[i]);
    tick();
    papiinstr_end(names[i]);
  }
}

static UNMEASURED void take_functions(void) {
  for (int i = 0; i < WIDTH; i++)
    callers[i]();
}

static UNMEASURED void take_lock(void) {
  for (int i = 0; i < WIDTH; i++) {
    callers[i]();
    papiinstr_resume(); /* which does nothing else */
  }
}

static UNMEASURED int by_size(const void *one, const void *other) {
  return (*(const long *)one > *(const long *)other) - (*(const long *)one < *(const long *)other);
}

int main(int argc, char **argv) {
  void (*const take)(void) = argc < 2 ? take_functions : *argv[1] == 'r' ? take_regions : take_lock;
  for (int i = 0; i < WIDTH * WIDTH; i++)
    snprintf(names[i], sizeof names[i], "r%d", i);
  long gaps[PERIODS];
  for (int period = -2; period < PERIODS; period++) {
    longest = 0;
    last = now_ns();
    for (long end = last + PERIOD_NS; last < end;)
      take();
    gaps[period < 0 ? 0 : period] = longest;
  }
  qsort(gaps, PERIODS, sizeof *gaps, by_size);
  long median = gaps[PERIODS / 2];
  printf("median %.1f\nlargest %.1f\n", (double)median / 1e3, (double)gaps[PERIODS - 1] / 1e3);
  return 0;
}
