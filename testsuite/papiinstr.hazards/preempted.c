/* Two fibers that a timer's handler switches, by swapcontext or, with an argument, by siglongjmp.
 */
#undef _FORTIFY_SOURCE /* which forbids a jump to another stack */
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <ucontext.h>

enum {
  SWITCHES = 400,
  TICK_US = 200,
};

static ucontext_t contexts[2], caller;
static sigjmp_buf targets[2];
static char stacks[2][1 << 17];
static volatile int current, switches, finished, by_jump;
static volatile long steps[2];

static __attribute__((noinline)) void step(int fiber) {
  for (int i = 0; i < 2; i++)
    steps[fiber] += i;
}

static void mask_timer(int how) {
  sigset_t timer;
  sigemptyset(&timer);
  sigaddset(&timer, SIGALRM);
  sigprocmask(how, &timer, NULL);
}

static void fiber(int number) {
  mask_timer(SIG_UNBLOCK);
  while (switches < SWITCHES)
    step(number);
  __atomic_fetch_add(&finished, 1, __ATOMIC_SEQ_CST);
  while (finished < 2) {
  }
  mask_timer(SIG_BLOCK);
}

static void tick(int signal) {
  int old = current;
  current = !old;
  switches += signal == SIGALRM;
  if (!by_jump)
    swapcontext(&contexts[old], &contexts[!old]);
  else if (sigsetjmp(targets[old], 1) != 0)
    return;
  else if (switches == 1)
    setcontext(&contexts[1]);
  else
    siglongjmp(targets[!old], 1);
}

int main(int argc, char **argv) {
  by_jump = argv[argc - 1] != argv[0];
  mask_timer(SIG_BLOCK);
  for (volatile int i = 0; i < 2; i++) {
    getcontext(&contexts[i]);
    contexts[i].uc_stack = (stack_t){.ss_sp = stacks[i], .ss_size = sizeof stacks[i]};
    contexts[i].uc_link = &caller;
    makecontext(&contexts[i], (void (*)(void))fiber, 1, i);
  }
  signal(SIGALRM, tick);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, TICK_US}, {0, TICK_US}}, NULL);
  swapcontext(&caller, &contexts[0]);
  fprintf(stderr, "steps %ld\nticks %d\n", steps[0] + steps[1], switches);
  return 0;
}
