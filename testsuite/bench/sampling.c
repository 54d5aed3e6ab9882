/* Calls whose cost is steady, follows a period, or varies at random. */
#include "testsuite/bench/timing.h"
#include "testsuite/lib/workload.h"

enum {
  CALLS = 10000,
  PERIOD = 10,
};

static struct pages pages;

MEASURED void steady(void) {
  multiply(1, 300);
}

MEASURED void periodic(int call) {
  touch_next(&pages, call % PERIOD == 0);
}

MEASURED void uneven(int call) {
  spin(1 + ((unsigned)call * 2654435761U >> 22));
}

MEASURED void caller(int call) {
  steady();
  periodic(call);
  uneven(call);
}

int main(void) {
  pages = fresh_pages(CALLS / PERIOD);
  for (int call = 0; call < CALLS; call++)
    caller(call);
}
