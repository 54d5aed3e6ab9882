/* A thread whose counts keep step, while the first thread takes as many snapshots as it is told. */
#include "papiinstr.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static bool stops;
static unsigned long rounds;

static __attribute__((noinline)) int leaf(int value) {
  __asm__ volatile("");
  return value;
}

static __attribute__((noinline)) int choose(int value) {
  return value % 3 ? leaf(value) : -leaf(value);
}

/* Many call paths, so that copying them takes many rounds of the threads' time. */
static void spread(void) {
  for (int i = 0; i < 300; i++) {
    char name[16];
    snprintf(name, sizeof name, "region %d", i);
    papiinstr_begin(name);
    papiinstr_end(name);
  }
}

static __attribute__((noinline)) void one_round(int value) {
  choose(value % 4);
  papiinstr_begin("inner");
  choose(value % 4);
  papiinstr_end("inner");
}

static void *work(void *unused) {
  one_round(0);
  spread();
  for (int value = 0; !__atomic_load_n(&stops, __ATOMIC_RELAXED); value++) {
    one_round(value & 0xff);
    __atomic_fetch_add(&rounds, 1, __ATOMIC_RELAXED);
    if (value % 512 == 0)
      usleep(1);
  }
  return unused;
}

int main(int argc, char **argv) {
  pthread_t thread;
  if (argc < 2 || pthread_create(&thread, NULL, work, NULL) != 0)
    return 1;
  for (long left = strtol(argv[1], NULL, 10); left > 0; left--) {
    for (unsigned long before = __atomic_load_n(&rounds, __ATOMIC_RELAXED);
         __atomic_load_n(&rounds, __ATOMIC_RELAXED) == before;)
      usleep(1);
    papiinstr_snapshot("");
  }
  __atomic_store_n(&stops, true, __ATOMIC_RELAXED);
  return pthread_join(thread, NULL);
}
