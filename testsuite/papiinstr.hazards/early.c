#include <stdio.h>

static int chosen(void) {
  return 42;
}

static int decide(void) {
  return 1;
}

__attribute__((used)) static int (*resolve(void))(void) {
  return decide() ? chosen : NULL;
}

int answer(void) __attribute__((ifunc("resolve")));

static void prepare(void) {
  puts("prepared");
}

__attribute__((constructor(101))) static void constructor(void) {
  prepare();
}

int main(void) {
  printf("%d\n", answer());
}
