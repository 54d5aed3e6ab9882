/* A signal handler comes after each instruction of a call in turn, and takes every row of the
 * function's cache of paths. Prints how often that happened. */
#include <signal.h>
#include <stdio.h>

enum {
  ROUNDS = 100, /* more than the call has instructions */
  OTHER_PATHS = 4096,
};

static volatile unsigned sink, steps_left, interruptions;

#define STEP(bit)                                                                                  \
  if (x & (1U << (bit)))                                                                           \
  sink = (bit)
#define STEPS(a, b, c, d)                                                                          \
  STEP(a);                                                                                         \
  STEP(b);                                                                                         \
  STEP(c);                                                                                         \
  STEP(d)

__attribute__((noinline)) static void many(unsigned x) {
  STEPS(0, 1, 2, 3);
  STEPS(4, 5, 6, 7);
  STEPS(8, 9, 10, 11);
  STEP(12);
}

static void after_step(int number) {
  (void)number;
  if (steps_left--)
    return;
  interruptions++;
  for (unsigned x = 1; x <= OTHER_PATHS; x++)
    many(x);
}

#define TOGGLE_STEPPING() __asm__ volatile("pushf; xorl $0x100, (%%rsp); popf" : : : "memory")

__attribute__((no_instrument_function)) int main(void) {
  signal(SIGTRAP, after_step);
  for (unsigned round = 0; round < ROUNDS; round++) {
    many(sink = 0);
    steps_left = round;
    TOGGLE_STEPPING();
    many(sink = 0);
    TOGGLE_STEPPING();
  }
  printf("%u", interruptions);
}
