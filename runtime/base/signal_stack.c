#include "runtime/base/signal_stack.h"

#include "runtime/base/foreign_threads.h"
#include "runtime/base/valgrind.h"

#include <stddef.h>
#include <sys/mman.h>

enum {
  /* A signal that comes before the last one's frame has been moved is handled here. Only what is
   * used is ever mapped in. */
  SIGNAL_STACK_SIZE = 256 << 10,
  NEAR = 1 << 30,
};

static bool started;
static _Thread_local bool is_wanted;
static _Thread_local void *memory;
static _Thread_local uintptr_t on_thread_stack;

/* Valgrind's signal frames cannot be moved. */
void pi_signal_stacks_start(void) {
  __atomic_store_n(&started, !pi_under_valgrind(), __ATOMIC_RELAXED);
  pi_signal_stack_install();
}

void pi_signal_stack_install(void) {
  on_thread_stack = (uintptr_t)__builtin_frame_address(0);
  is_wanted = __atomic_load_n(&started, __ATOMIC_RELAXED);
  pi_signal_stack_reinstall();
}

void pi_signal_stack_reinstall(void) {
  stack_t stack;
  if (!is_wanted || sigaltstack(NULL, &stack) != 0 || !(stack.ss_flags & SS_DISABLE))
    return;
  void *start = memory ? memory
                       : mmap(NULL, SIGNAL_STACK_SIZE, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
  if (start == MAP_FAILED)
    return;
  memory = start;
  sigaltstack(&(stack_t){.ss_sp = memory, .ss_size = SIGNAL_STACK_SIZE}, NULL);
}

void pi_signal_stack_remove(void) {
  stack_t stack;
  is_wanted = false;
  if (!memory || sigaltstack(NULL, &stack) != 0)
    return;
  if (stack.ss_sp != memory || sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL) == 0) {
    munmap(memory, SIGNAL_STACK_SIZE);
    memory = NULL;
  }
}

bool pi_signal_stack_is_ours(const stack_t *stack) {
  return !pi_thread_is_foreign() && memory && stack->ss_sp == memory;
}

bool pi_is_near_thread_stack(uintptr_t address) {
  return address - on_thread_stack + NEAR < 2 * (uintptr_t)NEAR;
}

bool pi_on_signal_stack(void) {
  stack_t stack;
  return sigaltstack(NULL, &stack) == 0 && (stack.ss_flags & SS_ONSTACK);
}
