/* `loop` and the outermost `tree` are called once, so sampling measures them exactly. */
#include "testsuite/lib/workload.h"

enum {
  CALLS = 8000,
  PERIOD = 200,
  BURST = 20,
  DEPTH = 11
};

static struct pages pages;

static void burst(int turn) {
  if (turn % PERIOD == 7)
    touch_next(&pages, BURST);
}

static void loop(void) {
  for (int turn = 0; turn < CALLS; turn++)
    burst(turn);
}

static void tree(int depth, int number) {
  if (!depth) {
    touch_next(&pages, number % 8 == 0);
    return;
  }
  tree(depth - 1, 2 * number);
  tree(depth - 1, 2 * number + 1);
}

int main(void) {
  pages = fresh_pages(CALLS / PERIOD * BURST + (1 << DEPTH));
  loop();
  tree(DEPTH, 0);
}
