/* A handler calls the functions that the loops it interrupts are calling. Prints the calls of each.
 */
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>

#ifndef ROUNDS
#define ROUNDS 1000000
#endif

enum {
  SIGNALS = 200
};

static volatile long signals;
static volatile unsigned sink;

static unsigned small(unsigned x) {
  return x * 3 + (x >> 7) + 1;
}

static unsigned gated(unsigned x) {
  while (x % 1024 == 0)
    x++;
  return x + 2;
}

static void on_timer(int number) {
  sink = small(number) + gated(number);
  signals++;
}

int main(void) {
  signal(SIGALRM, on_timer);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
  long calls = 0;
  for (unsigned x = 1; signals < SIGNALS; calls += ROUNDS) {
    for (int i = 0; i < ROUNDS; i++)
      x = small(x);
    for (int i = 0; i < ROUNDS; i++)
      x = gated(x);
    sink = x;
  }
  signal(SIGALRM, SIG_IGN);
  printf("%ld\n", calls + signals);
}
