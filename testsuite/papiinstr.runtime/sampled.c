/* Every tenth call of `periodic` costs one page fault, and the calls of `uneven` cost 0 to 3. */
#include "testsuite/lib/workload.h"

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
  usleep(100);
}

int main(void) {
  pages = fresh_pages((size_t)4 * CALLS);
  for (int turn = 0; turn < CALLS; turn++)
    caller(turn);
  for (int turn = 0; turn < 100; turn++)
    slow();
}
