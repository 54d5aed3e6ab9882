/* One fiber is preempted after each instruction of a call in turn, and another a little further
 * into the same call. The first then goes on before the second. Each trial has a thread of its own.
 * Prints the calls. */
#include "testsuite/papiinstr.hazards/stepping.h"

#include <pthread.h>
#include <stdio.h>
#include <ucontext.h>

enum {
  WARMING_CALLS = 3,
  MOST_STEPS = 400,  /* the time grows with their square, and most of the rest keep a slow call */
  SECONDS_LEAD = 24, /* instructions */
};

static ucontext_t contexts[2], caller;
static char stacks[2][1 << 17];
static volatile int current, steps_left[2], sink;
static volatile bool has_ended[2];
static long calls;

static __attribute__((noinline)) void work(void) {
  if (__atomic_fetch_add(&calls, 1, __ATOMIC_RELAXED) < 0)
    sink++;
}

static __attribute__((no_instrument_function)) void switch_fibers(void) {
  int old = current;
  if (has_ended[!old])
    return;
  current = !old;
  swapcontext(&contexts[old], &contexts[!old]);
}

static bool wants_another_step(void) {
  return steps_left[current]-- > 0;
}

static void after_last_step(void) {
  switch_fibers();
}

static __attribute__((no_instrument_function)) void fiber(int number) {
  for (int i = 0; i < WARMING_CALLS; i++)
    work();
  START_STEPPING();
  work();
  STOP_STEPPING();
  has_ended[number] = true;
  switch_fibers();
}

static __attribute__((no_instrument_function)) void *trial(void *unused) {
  current = 0;
  for (volatile int i = 0; i < 2; i++) {
    has_ended[i] = false;
    getcontext(&contexts[i]);
    contexts[i].uc_stack = (stack_t){.ss_sp = stacks[i], .ss_size = sizeof stacks[i]};
    contexts[i].uc_link = &caller;
    makecontext(&contexts[i], (void (*)(void))fiber, 1, i);
  }
  swapcontext(&caller, &contexts[0]);
  return unused;
}

static void run_trial(int steps) {
  steps_left[0] = steps;
  steps_left[1] = steps + SECONDS_LEAD;
  pthread_t thread;
  pthread_create(&thread, NULL, trial, NULL);
  pthread_join(thread, NULL);
}

int main(void) {
  catch_steps();
  for (int steps = 0; steps < MOST_STEPS; steps++)
    run_trial(steps);
  fprintf(stderr, "calls %ld\n", calls);
}
