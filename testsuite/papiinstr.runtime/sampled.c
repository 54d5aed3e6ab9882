/* Every tenth call of `periodic` costs one page fault, and the calls of `uneven` cost 0 to 3.
 * The argument is the number of threads, which run one after another. */
#include "testsuite/lib/workload.h"

#include <pthread.h>

enum {
  CALLS = 4000
};

static struct pages pages;

static void periodic(int turn) {
  touch_next(&pages, turn % 10 == 0);
}

static void uneven(int turn) {
  touch_next(&pages, turn % 5 ? 0 : (size_t)turn * turn / 7 % 4);
}

static void caller(int turn) {
  periodic(turn);
  uneven(turn);
}

static void slow(void) {
  usleep(1000);
}

static void *trial(void *unused) {
  for (int turn = 0; turn < CALLS; turn++)
    caller(turn);
  return unused;
}

int main(int argc, char **argv) {
  for (long trials = argc > 1 ? strtol(argv[1], NULL, 10) : 0; trials > 0; trials--) {
    const struct pages all = pages = fresh_pages((size_t)4 * CALLS);
    pthread_t thread;
    pthread_create(&thread, NULL, trial, NULL);
    pthread_join(thread, NULL);
    munmap((void *)all.start, all.size + 1);
  }
  for (int turn = 0; turn < 100; turn++)
    slow();
}
