/* Resumes one saved context several times, then runs fibers that end by switching away for good. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <ucontext.h>

static ucontext_t scheduler, context;
static char stack[1 << 16];
static volatile int tries;

static void leaf(void) {}

static void fiber(void) {
  swapcontext(&context, &scheduler);
}

static void again(void) {
  setcontext(&scheduler);
}

static void run_fiber(void) {
  getcontext(&context);
  context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  makecontext(&context, fiber, 0);
  swapcontext(&scheduler, &context);
  if (++tries < 4)
    again();
  leaf();
}

int main(int argc, char **argv) {
  for (long left = strtol(argv[argc - 1], NULL, 10); left; left--)
    run_fiber();
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  fprintf(stderr, "kilobytes %ld\n", usage.ru_maxrss);
}
