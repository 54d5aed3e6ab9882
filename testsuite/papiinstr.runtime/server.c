/* A poll loop with a few slow requests, calls of several kinds, and recursion. */
#include "testsuite/lib/workload.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>

enum {
  REQUESTS = 30000,
  SLEEP_US = 20000,
  YIELDS = -1, /* in place of a number of sleeps */
  MANY_VALUES = 5000,
  MANY_STEPS = 20000,
};

static struct pages pages;

static void step(void) {
  spin(1);
}

static void fetch(int faults, int sleeps) {
  touch_next(&pages, (size_t)faults);
  struct rusage before, now;
  if (sleeps == YIELDS && !getrusage(RUSAGE_THREAD, &before))
    while (!sched_yield() && !getrusage(RUSAGE_THREAD, &now) && now.ru_nivcsw == before.ru_nivcsw)
      continue;
  if (sleeps > 0)
    usleep((useconds_t)sleeps * SLEEP_US);
}

static void request(int steps, int faults, int sleeps) {
  for (int i = 0; i < steps; i++)
    step();
  fetch(faults, sleeps);
}

/* Request 1,000 N sleeps N times, and has N page faults. */
static void *serve(void *unused) {
  for (int i = 1; i <= REQUESTS; i++) {
    int slowness = i % 1000 == 0 && i <= 3000 ? i / 1000 : 0;
    request(2, slowness, slowness);
  }
  return unused;
}

/* It has `kind` page faults of its own, and 10 in a callee for kind 2. Kind 3 calls kind 1. */
static int handle(int kind) {
  touch_next(&pages, (size_t)kind);
  if (kind == 2)
    fetch(10, 0);
  if (kind == 3)
    handle(1);
  return kind - 1;
}

static void lock(long address) {
  spin((unsigned long)address % 2 + 1);
}

static void *handle_all(void *unused) {
  for (int round = 0; round < 50; round++)
    for (int kind = 0; kind < 4; kind++)
      handle(kind);
  return unused;
}

static int odd(int n);

static int even(int n) {
  return n ? odd(n - 1) : 1;
}

static int odd(int n) {
  return n ? even(n - 1) : 0;
}

static int fib(int n) {
  return n < 2 ? n : fib(n - 1) + fib(n - 2);
}

static int forks(int kind) {
  if (!fork())
    return kind;
  wait(NULL);
  return 0;
}

static void ends(int kind) {
  fetch(kind, 1);
  exit(0);
}

static void *keep_busy(void *unused) {
  for (;;)
    spin(1);
  return unused;
}

/* A thread that yields is switched out while it is ready to run, as one that is preempted is. */
static void serve_in_a_crowd(void) {
  cpu_set_t one = {0};
  CPU_SET(sched_getcpu(), &one);
  pthread_t rival;
  if (sched_setaffinity(0, sizeof one, &one) || pthread_create(&rival, NULL, keep_busy, NULL))
    abort();
  for (int i = 0; i < 1000; i++)
    request(0, 0, i % 20 ? 0 : YIELDS);
}

/* Slow requests are far enough apart to leave the ring, but for the last. */
static void serve_and_wait(void) {
  serve(NULL);
  request(2, 4, 4);
  puts("served");
  fflush(stdout);
  getchar();
  request(2, 5, 5);
}

static void on_thread(void *(*work)(void *)) {
  pthread_t thread;
  pthread_create(&thread, NULL, work, NULL);
  pthread_join(thread, NULL);
}

int main(int count, char **arguments) {
  pages = fresh_pages(4000);
  usleep(1); /* its first call may be a page fault */
  const char *what = count > 1 ? arguments[1] : "";
  if (!strcmp(what, "serve"))
    serve(NULL);
  if (!strcmp(what, "serve-on-thread"))
    on_thread(serve);
  if (!strcmp(what, "serve-and-wait"))
    serve_and_wait();
  if (!strcmp(what, "crowded"))
    serve_in_a_crowd();
  if (!strcmp(what, "long"))
    request(MANY_STEPS, 0, 1);
  if (!strcmp(what, "handle")) {
    handle_all(NULL);
    on_thread(handle_all);
  }
  for (long address = 0; !strcmp(what, "locks") && address < 2 * MANY_VALUES; address++)
    lock(address % MANY_VALUES);
  if (!strcmp(what, "recurse"))
    return fib(10) + even(10) != 56;
  if (!strcmp(what, "fork") && forks(7))
    handle(1);
  if (!strcmp(what, "end")) {
    step();
    ends(5);
  }
  return 0;
}
