#include "runtime/base/signal_stack.h"

#include <signal.h>
#include <stddef.h>
#include <sys/mman.h>

enum {
  /* The program's own SA_ONSTACK handlers run on it too. Only what is used is ever mapped in. */
  SIGNAL_STACK_SIZE = 256 << 10
};

void *pi_signal_stack_install(void) {
  stack_t stack;
  if (sigaltstack(NULL, &stack) != 0 || !(stack.ss_flags & SS_DISABLE))
    return NULL;
  void *memory = mmap(NULL, SIGNAL_STACK_SIZE, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
  if (memory == MAP_FAILED)
    return NULL;
  sigaltstack(&(stack_t){.ss_sp = memory, .ss_size = SIGNAL_STACK_SIZE}, NULL);
  return memory;
}

void pi_signal_stack_remove(void *memory) {
  stack_t stack;
  if (!memory || sigaltstack(NULL, &stack) != 0)
    return;
  if (stack.ss_sp != memory || sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL) == 0)
    munmap(memory, SIGNAL_STACK_SIZE);
}

bool pi_on_signal_stack(void) {
  stack_t stack;
  return sigaltstack(NULL, &stack) == 0 && (stack.ss_flags & SS_ONSTACK);
}
