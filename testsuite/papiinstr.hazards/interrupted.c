/* A timer interrupts a loop that spends most of its time in probes. With an argument, the handler
 * jumps out of whatever it interrupted. */
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>

enum {
  TICKS = 200
};

static volatile long steps, ticks;
static int jumps;
static sigjmp_buf target;

static void step(void) {
  steps++;
}

static void tick(void) {
  ticks++;
}

static void handler(int number) {
  tick();
  if (jumps && ticks <= TICKS)
    siglongjmp(target, number);
}

static void after(void) {
  puts("done");
}

int main(int argc, char **argv) {
  (void)argv;
  jumps = argc > 1;
  signal(SIGALRM, handler);
  if (!sigsetjmp(target, 1))
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, NULL);
  while (ticks <= TICKS)
    step();
  signal(SIGALRM, SIG_IGN);
  after();
  fprintf(stderr, "steps: %ld\nticks: %ld\n", steps, ticks);
}
