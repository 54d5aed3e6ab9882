/* Functions that no compiler can call short, for measure=auto to judge as they run. */
#include "testsuite/lib/workload.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>

enum {
  CALLS = 1000000,
  FAULTING_CALLS = 100,
  LONG_CALLS = 700,
  THREADS = 4,
  POLLS_FOR_EACH_LONG_ONE = 128,
  FEW_CALLS = 6,
  LONG_CALL_US = 2000,
  KERNEL_NS = 700,
};

static struct pages pages;

static void rare(void) {
  touch_next(&pages, 2);
  usleep(10);
}

/* Its first calls have page faults, of their own and in a callee, and so have its last. */
static void brief(int turn) {
  spin(1);
  if (turn >= FAULTING_CALLS / 2 && turn < CALLS - FAULTING_CALLS / 2)
    return;
  touch_next(&pages, 1);
  if (turn == 0 || turn == CALLS - 1)
    rare();
}

static void loop(void) {
  for (int turn = 0; turn < CALLS; turn++)
    brief(turn);
}

static void *loop_without_faults(void *unused) {
  for (int turn = 0; turn < CALLS; turn++)
    brief(CALLS / 2);
  return unused;
}

static void small_but_long(void) {
  usleep(5);
}

static void changes(int microseconds) {
  spin(1);
  if (microseconds)
    usleep(microseconds);
}

static void prove_short(void) {
  for (int turn = 0; turn < CALLS / 10; turn++)
    changes(0);
}

/* No long call is at a multiple of a gate's period. */
static void poll_often(void) {
  for (int turn = 0; turn < LONG_CALLS * POLLS_FOR_EACH_LONG_ONE; turn++)
    changes(turn % POLLS_FOR_EACH_LONG_ONE == 7 ? LONG_CALL_US : 0);
}

static void few_long_calls(void) {
  for (int turn = 0; turn < FEW_CALLS; turn++)
    changes(LONG_CALL_US * 50);
}

__attribute__((no_instrument_function)) static void *long_call_with_no_caller(void *unused) {
  prove_short();
  changes(LONG_CALL_US);
  return unused;
}

static void fork_for_long_calls(void) {
  if (fork()) {
    wait(NULL);
    return;
  }
  for (int turn = 0; turn < 10; turn++)
    changes(LONG_CALL_US);
}

static volatile int handled;

static void handle(int number) {
  (void)number;
  handled++;
  changes(0);
}

/* Prints the calls of `changes`. */
static void call_among_signals(void) {
  signal(SIGALRM, handle);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 50}, {0, 50}}, NULL);
  for (int turn = 0; turn < 10 * CALLS; turn++)
    changes(0);
  signal(SIGALRM, SIG_IGN);
  printf("%d\n", 10 * CALLS + handled);
}

WORKLOAD long now_ns(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000 + time.tv_nsec;
}

static void kernel(void) {
  for (long start = now_ns(); now_ns() - start < KERNEL_NS;)
    continue;
}

__attribute__((no_instrument_function)) static void *library_thread(void *unused) {
  for (int turn = 0; turn < CALLS / 10; turn++)
    kernel();
  return unused;
}

WORKLOAD void run_threads(int count, void *(*start)(void *)) {
  pthread_t threads[THREADS];
  for (int i = 0; i < count; i++)
    pthread_create(&threads[i], NULL, start, NULL);
  for (int i = 0; i < count; i++)
    pthread_join(threads[i], NULL);
}

int main(int argc, char **argv) {
  const char *way = argc > 1 ? argv[1] : "";
  pages = fresh_pages(1000);
  if (strcmp(way, "threads") == 0) {
    run_threads(THREADS, loop_without_faults);
  } else if (strcmp(way, "callback") == 0) {
    run_threads(1, library_thread);
  } else if (strcmp(way, "changes") == 0) {
    for (int turn = 0; turn < CALLS / 5 + LONG_CALLS; turn++)
      changes(turn >= CALLS / 5 ? LONG_CALL_US : 0);
  } else if (strcmp(way, "polls") == 0) {
    prove_short();
    poll_often();
  } else if (strcmp(way, "phases") == 0) {
    prove_short();
    few_long_calls();
  } else if (strcmp(way, "no-caller") == 0) {
    run_threads(1, long_call_with_no_caller);
  } else if (strcmp(way, "signals") == 0) {
    call_among_signals();
  } else if (strcmp(way, "fork") == 0) {
    prove_short();
    fork_for_long_calls();
  } else {
    rare();
    loop();
    for (int turn = 0; turn < 1000; turn++)
      small_but_long();
  }
}
