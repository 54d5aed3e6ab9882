/* Functions whose page faults and durations are known. */
#include "testsuite/lib/workload.h"

#include <pthread.h>
#include <stdio.h>
#include <time.h>

#define UNSEEN __attribute__((no_instrument_function))

static struct pages pages[64];
static int next_pages;

static void leaf(void) {
  touch(&pages[next_pages++]);
}

static void branch(void) {
  touch(&pages[next_pages++]);
  leaf();
  leaf();
}

static void even(int depth);

static void odd(int depth) {
  leaf();
  even(depth - 1);
}

static void even(int depth) {
  if (depth)
    odd(depth - 1);
}

static void *worker(void *name) {
  pthread_setname_np(pthread_self(), name);
  leaf();
  return NULL;
}

UNSEEN static long now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000 + time.tv_nsec;
}

/* Returns how long it really took: the machine may be busy. */
static long wait_for(long ns) {
  long start = now(), waited;
  while ((waited = now() - start) < ns)
    continue;
  return waited;
}

UNSEEN int main(void) {
  for (size_t i = 0; i < sizeof pages / sizeof *pages; i++)
    pages[i] = fresh_pages(10);
  branch();
  branch();
  even(20);
  char *names[] = {"first", "=a,\"b\"\nc\xc3"};
  for (int i = 0; i < 2; i++) {
    pthread_t thread;
    pthread_create(&thread, NULL, worker, names[i]);
    pthread_join(thread, NULL);
  }
  long start = now();
  for (long i = 1; i <= 200; i++)
    printf("%ld\n", wait_for(20000 + i * i * 10));
  printf("%ld\n", now() - start);
}
