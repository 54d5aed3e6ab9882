/* Signal handlers that interrupt the model: on a stack above the interrupted one, then jumping
 * away. */
#include <setjmp.h>
#include <signal.h>
#include <stddef.h>
#include <sys/time.h>

enum {
  LINE = 64,
  PAGE = 4096,
  SIZE = 1 << 20,
  SIGNALS = 2000,
};

static volatile char noise[SIZE], fresh[SIZE] __attribute__((aligned(PAGE)));
static volatile sig_atomic_t ticks;
static sigjmp_buf back;

static void tick(int number) {
  for (unsigned i = 0; i < 20; i++)
    noise[(ticks * number + i) * (PAGE + LINE) % SIZE] = 1;
  if (++ticks > SIGNALS && ticks < 2 * SIGNALS)
    siglongjmp(back, 1);
}

static __attribute__((noipa)) void churn(void) {
  for (unsigned at = 1; ticks < 2 * SIGNALS; at = at * 1664525 + 1013904223)
    noise[(at >> 8) % SIZE] = 1;
}

static __attribute__((noipa)) void cycle(const volatile char *at, long lines, long stride) {
  for (long i = 0; i < 10 * lines; i++)
    (void)at[i % lines * stride];
}

static __attribute__((noipa)) void conflicts(void) {
  cycle(fresh, 100, PAGE);
}

static __attribute__((noipa)) void overflows(void) {
  cycle(fresh + SIZE / 2, 600, LINE);
}

int main(void) {
  char stack[1 << 17];
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = tick, .sa_flags = SA_ONSTACK}, NULL);
  if (!sigsetjmp(back, 1))
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
  churn();
  signal(SIGALRM, SIG_IGN);
  sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
  overflows();
  conflicts();
}
