/* The model is entered from signal handlers, after longjmp and in a child, with values live in all
 * kinds of register. */
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
  CELLS = 1 << 16,
  LINE = 64,
  LINES = 300,
};

static double cells[CELLS];
static volatile char areas[2][LINES * LINE] __attribute__((aligned(LINE)));
static volatile sig_atomic_t ticks, jumps;
static sigjmp_buf back;

static void tick(int number) {
  ticks += number > 0;
  if (jumps) {
    jumps--;
    siglongjmp(back, 1);
  }
}

static __attribute__((noipa)) double churn(void) {
  double sum = 0;
  long double fine = 0;
  for (unsigned i = 0; i < CELLS; i++) {
    cells[i * 521 % CELLS] = i * 0.5;
    sum += cells[i * 521 % CELLS] * (i & 1 ? 3 : 1);
    fine += sum;
  }
  return sum + (double)fine;
}

static __attribute__((noipa)) void sweep(const volatile char *at) {
  for (long i = 0; i < LINES; i++)
    (void)at[i * LINE];
}

int main(void) {
  double first = churn();
  int wrong = 0;
  signal(SIGALRM, tick);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
  while (ticks < 100)
    wrong += churn() != first;
  printf("%d wrong, %f\n", wrong, first);
  if (!sigsetjmp(back, 1))
    jumps = 50;
  while (jumps)
    churn();
  signal(SIGALRM, SIG_IGN);
  fflush(stdout);
  sweep(areas[0]);
  if (fork() == 0)
    sweep(areas[1]);
  else
    wait(NULL);
}
