#include "runtime/base/own_stack.h"

#include "common/arena.h"

#include <stdbool.h>

enum {
  STACK_SIZE = 256 << 10 /* only what is used is ever mapped in */
};

/* Not swapcontext, about which AddressSanitizer would print a warning. */
__attribute__((visibility("hidden"))) void pi_call_on_stack(void *argument, void (*work)(void *),
                                                            char *top);

__asm__(".pushsection .text\n"
        ".balign 4\n"
        ".globl pi_call_on_stack\n"
        ".hidden pi_call_on_stack\n"
        ".type pi_call_on_stack, %function\n"
        "pi_call_on_stack:\n"
#if defined(__x86_64__)
        "push %rbp; mov %rsp, %rbp\n"
        "mov %rdx, %rsp; call *%rsi\n"
        "leave; ret\n"
#else
        "stp x29, x30, [sp, -16]!; mov x29, sp\n"
        "mov sp, x2; blr x1\n"
        "mov sp, x29; ldp x29, x30, [sp], 16; ret\n"
#endif
        ".size pi_call_on_stack, . - pi_call_on_stack\n"
        ".popsection");

void pi_on_own_stack(void (*work)(void *), void *argument) {
  static _Thread_local bool is_on_it;
  struct pi_arena arena = {0};
  char *stack = is_on_it ? NULL : pi_arena_alloc(&arena, STACK_SIZE);
  if (!stack) {
    work(argument);
    return;
  }
  is_on_it = true;
  pi_call_on_stack(argument, work, stack + STACK_SIZE);
  is_on_it = false;
  pi_arena_release(&arena);
}
