/* Two fibers take turns, and each turn runs on a new thread. */
#include "testsuite/lib/workload.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <ucontext.h>

enum {
  FIBERS = 2,
  TURNS = 5
};

static ucontext_t scheduler, fibers[FIBERS];
static char stacks[FIBERS][1 << 16];
static int current;
static struct pages pages;

static void work(void) {
  touch(&pages);
}

static void yield(void) {
  swapcontext(&fibers[current], &scheduler);
}

static void fiber(void) {
  for (int turn = 1; turn < TURNS; turn++) {
    work();
    yield();
  }
}

static void between(void) {
  printf("%d", current);
}

static void *schedule(void *unused) {
  for (current = 0; current < FIBERS; current++) {
    pages = fresh_pages(10);
    swapcontext(&scheduler, &fibers[current]);
    between();
  }
  return unused;
}

int main(void) {
  memset(stacks, 1, sizeof stacks);
  for (int i = 0; i < FIBERS; i++) {
    getcontext(&fibers[i]);
    fibers[i].uc_stack = (stack_t){.ss_sp = stacks[i], .ss_size = sizeof stacks[i]};
    fibers[i].uc_link = &scheduler;
    makecontext(&fibers[i], fiber, 0);
  }
  for (int turn = 0; turn < TURNS; turn++) {
    pthread_t thread;
    pthread_create(&thread, NULL, schedule, NULL);
    pthread_join(thread, NULL);
  }
}
