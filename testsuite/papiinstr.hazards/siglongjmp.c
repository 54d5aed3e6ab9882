#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static sigjmp_buf target;

static void handler(int number) {
  siglongjmp(target, number);
}

static void faulty(void) {
  raise(SIGSEGV);
}

static void after(void) {
  putchar('.');
}

int main(int argc, char **argv) {
  (void)argv;
  char stack[1 << 16]; /* above the frames of main's callees */
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  sigaction(SIGSEGV,
            &(struct sigaction){.sa_handler = handler, .sa_flags = argc > 1 ? SA_ONSTACK : 0},
            NULL);
  for (volatile int turn = 0; turn < 10; turn++) {
    if (!sigsetjmp(target, 1))
      faulty();
    after();
  }
  sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
}
