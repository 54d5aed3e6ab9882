#include "uncompiled.h"

#include <stdio.h>

static jmp_buf target;

static void after(void) {
  putchar('.');
}

static void inner(int turn) {
  if (turn % 3 == 1)
    longjmp(target, 1);
  if (turn % 3 == 2)
    jump_to(target);
}

static void outer(int turn) {
  inner(turn);
  after();
}

static void failing(void) {
  fail_protected();
}

static void callback(void) {
  failing();
}

int main(void) {
  for (volatile int turn = 0; turn < 30; turn++) {
    if (!setjmp(target))
      outer(turn);
    after();
  }
  for (int turn = 0; turn < 20; turn++) {
    printf("%d", run_protected(callback));
    if (turn >= 10)
      after();
  }
}
