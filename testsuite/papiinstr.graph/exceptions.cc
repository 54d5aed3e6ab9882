/* `@NAME=COUNT` is as in constructs.c. */
#include <cstdio>

static int sink;

struct guard {
  ~guard() {
    sink++;
  }
};

static void thrower(int x) {
  if (x % 5 == 0)
    throw 1; /* @thrower=2 */
  if (x == 7)
    throw 'c'; /* @thrower=1 */
}

static void passes_through(int x) {
  thrower(x);
  if (x > 3)
    sink++; /* @passes_through=4 */
}

static void cleans_up(int x) {
  const guard held;
  passes_through(x);
}

static void catches_some(int x) {
  try {
    cleans_up(x);
  } catch (int) {
    if (x)
      sink += 2; /* @catches_some=1 */
  }
}

int main() {
  for (int i = 0; i < 10; i++) {
    try {
      catches_some(i);
    } catch (...) {
      sink += 3;
    }
  }
  printf("%d\n", sink);
}
