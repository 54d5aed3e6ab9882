/* Functions that no compiler can call short, for measure=auto to judge as they run. */
#include "testsuite/lib/workload.h"

#include <pthread.h>
#include <string.h>

enum {
  CALLS = 1000000,
  FAULTING_CALLS = 100,
  LONG_CALLS = 700,
  THREADS = 4,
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

static void changes(int is_long) {
  spin(1);
  if (is_long)
    usleep(2000);
}

int main(int argc, char **argv) {
  pages = fresh_pages(1000);
  if (argc > 1 && strcmp(argv[1], "threads") == 0) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
      pthread_create(&threads[i], NULL, loop_without_faults, NULL);
    for (int i = 0; i < THREADS; i++)
      pthread_join(threads[i], NULL);
  } else if (argc > 1) {
    for (int turn = 0; turn < CALLS / 5 + LONG_CALLS; turn++)
      changes(turn >= CALLS / 5);
  } else {
    rare();
    loop();
    for (int turn = 0; turn < 1000; turn++)
      small_but_long();
  }
}
