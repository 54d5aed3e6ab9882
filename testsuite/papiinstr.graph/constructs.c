/* GCC only: a nested function.
 * One function for each kind of control flow. A comment of the form `@NAME=COUNT` says how often
 * the node that starts on its line runs. */
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

static int sink;

static int branches(int x) {
  if (x % 3 == 0)
    sink += 1; /* @branches=4 */
  else
    sink += 2; /* @branches=6 */
  if (x > 7)
    return 1; /* @branches=2 */
  return 0;   /* @branches=8 */
}

static void nested_loops(int n) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i; j++) {
      sink += j; /* @nested_loops=10 */
    }
  }
}

static int several_exits(int stop) {
  for (int i = 0; i < 6; i++) {
    if (i == stop)
      return 1; /* @several_exits=1 */
    if (i == stop - 6)
      break;
    sink += i; /* @several_exits=11 */
  }
  return 0; /* @several_exits=2 */
}

static void irreducible(int n) {
  if (n & 1)
    goto second;
first:
  sink += 3; /* @irreducible=5 */
second:
  sink += 5; /* @irreducible=6 */
  if (--n > 0)
    goto first;
}

static void cases(int x) {
  switch (x) {
  case 0:
  case 5:
    sink += 1; /* @cases=2 */
    break;
  case 1:
    sink += 2; /* @cases=1 */
    __attribute__((fallthrough));
  case 2:
    sink += 3; /* @cases=2 */
    break;
  case 99:
    __builtin_unreachable();
  default:
    sink += 4; /* @cases=6 */
  }
}

static void computed_goto(const char *program) {
  static void *const operations[] = {&&add, &&add_twice, &&stop};
  goto *operations[*program++ - '0'];
add_twice:
  sink++; /* @computed_goto=2 */
add:
  sink++; /* @computed_goto=5 */
  goto *operations[*program++ - '0'];
stop:
  sink--; /* @computed_goto=1 */
}

static void asm_goto(int x) {
#ifdef __aarch64__
  __asm__ goto("cbnz %w0, %l1" : : "r"(x) : : taken);
#else
  __asm__ goto("test %0, %0; jnz %l1" : : "r"(x) : "cc" : taken);
#endif
  sink += 1; /* @asm_goto=1 */
taken:
  sink += 2; /* @asm_goto=10 */
}

static int recursion(int n) {
  if (n < 2)
    return n;                                 /* @recursion=89 */
  return recursion(n - 1) + recursion(n - 2); /* @recursion=88 */
}

static int is_odd(int n);
static int is_even(int n) {
  if (n == 0)
    return 1;           /* @is_even=1 */
  return is_odd(n - 1); /* @is_even=1000 */
}
static int is_odd(int n) {
  return n == 0 ? 0 : is_even(n - 1);
}

static jmp_buf recovery;
static void jump_if(int condition) {
  if (condition)
    longjmp(recovery, 1); /* @jump_if=3 */
}

static void jumped_over(int x) {
  jump_if(x % 4 == 0);
  if (x > 5)
    sink++; /* @jumped_over=3 */
}

static void jumped_into(int x) {
  if (setjmp(recovery))
    sink++; /* @jumped_into=3 */
  else
    jumped_over(x); /* @jumped_into=10 */
}

static void *buffer[5];
__attribute__((noinline)) static void builtin_jump(void) {
  __builtin_longjmp(buffer, 1);
}

static void builtin_jumped_into(int x) {
  if (__builtin_setjmp(buffer))
    sink++; /* @builtin_jumped_into=2 */
  else if (x < 2)
    builtin_jump(); /* @builtin_jumped_into=2 */
}

static void nonlocal_goto(int x) {
  __label__ out;
  void inner(void) {
    if (x == 3)
      goto out;
  }
  inner();
  if (x >= 0)
    sink++; /* @nonlocal_goto=9 */
out:
  sink += 2; /* @nonlocal_goto=10 */
}

static void event_loop(void) {
  for (int round = 0;; round++) {
    if (round == 7) {
      printf("%d\n", sink); /* @event_loop=1 */
      exit(0);
    }
    sink++; /* @event_loop=7 */
  }
}

int main(void) {
  for (int i = 0; i < 10; i++) {
    sink += branches(i);
    cases(i);
    asm_goto(i);
    jumped_into(i);
    builtin_jumped_into(i);
    nonlocal_goto(i);
  }
  nested_loops(5);
  sink += several_exits(2);
  sink += several_exits(9);
  sink += several_exits(20);
  irreducible(2);
  irreducible(3);
  irreducible(0);
  computed_goto("010102");
  sink += recursion(10);
  sink += is_even(2000);
  event_loop();
}
