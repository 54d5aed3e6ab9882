/* One fiber is preempted after each instruction of a call in turn, and another a little further
 * into the same call. The first then goes on before the second. Each trial has a thread of its own.
 * Prints the calls. For x86's trap flag. */
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <ucontext.h>

enum {
  TRAP_FLAG = 0x100,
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

/* Stepping ends at a system call, which may block SIGTRAP. */
static __attribute__((no_instrument_function)) void after_step(int number, siginfo_t *info,
                                                               void *context) {
  (void)number, (void)info;
  greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  if (steps_left[current]-- && memcmp((void *)registers[REG_RIP], "\x0f\x05", 2) != 0)
    return;
  registers[REG_EFL] &= ~TRAP_FLAG;
  switch_fibers();
}

#define SET_FLAGS(operation, mask)                                                                 \
  __asm__ volatile("pushf; " operation " %0, (%%rsp); popf" : : "i"(mask) : "memory")

static __attribute__((no_instrument_function)) void fiber(int number) {
  for (int i = 0; i < WARMING_CALLS; i++)
    work();
  SET_FLAGS("orl", TRAP_FLAG);
  work();
  SET_FLAGS("andl", ~TRAP_FLAG);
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
  sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = after_step, .sa_flags = SA_SIGINFO}, NULL);
  for (int steps = 0; steps < MOST_STEPS; steps++)
    run_trial(steps);
  fprintf(stderr, "calls %ld\n", calls);
}
