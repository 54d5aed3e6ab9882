/* Each function walks 1,000 new lines, and between them comes back to one line in its own way. In a
 * cache of one set, that line is never the oldest. */
#include <setjmp.h>

#define KERNEL static __attribute__((noipa))

enum {
  LINE = 64,
  LINES = 1000,
};

static volatile char areas[5][LINES][LINE] __attribute__((aligned(LINE)));
static volatile char favourite;
static const char table[2] = {1, 2};
static jmp_buf back;

KERNEL void visit(void) {
  favourite = 1;
}

KERNEL __attribute__((const)) char look_up(int index) {
  return table[index];
}

KERNEL void pass_on(volatile char *line) {
  *line = 1;
  visit();
}

KERNEL void visit_and_jump(void) {
  favourite = 1;
  longjmp(back, 1);
}

KERNEL void by_call(void) {
  for (int i = 0; i < LINES; i++) {
    areas[0][i][0] = 1;
    visit();
  }
}

KERNEL void by_const_call(void) {
  for (int i = 0; i < LINES; i++)
    areas[1][i][0] = look_up(i % 2);
}

KERNEL void by_tail_call(void) {
  for (int i = 0; i < LINES; i++)
    pass_on(areas[2][i]);
}

KERNEL void by_longjmp(void) {
  for (volatile int i = 0; i < LINES; i++) {
    areas[3][i][0] = 1;
    if (!setjmp(back))
      visit_and_jump();
  }
}

KERNEL void by_computed_goto(void) {
  static void *const steps[] = {&&walk, &&come_back, &&end};
  volatile int step = 0;
  int i = 0;
  goto *steps[step];
walk:
  areas[4][i++][0] = 1;
  step = i < LINES ? 1 : 2;
  goto *steps[step];
come_back:
  favourite = 1;
  step = 0;
  goto *steps[step];
end:;
}

int main(void) {
  by_call();
  by_const_call();
  by_tail_call();
  by_longjmp();
  by_computed_goto();
}
