/* No libc, so that nothing varies: each argument costs PAGES page faults and 10,000 turns. */
#include "testsuite/lib/workload.h"

#ifdef __aarch64__
__asm__(".globl _start; _start: ldr x0, [sp]; bl work; mov x0, 0; mov x8, 93; svc 0");
#else
__asm__(".globl _start; _start: mov (%rsp), %rdi; call work; xor %edi, %edi; mov $60, %eax; "
        "syscall");
#endif

#ifndef PAGES
#define PAGES 100
#endif

static char memory[400 * 4096];

void work(unsigned long argc) {
  touch(&(struct pages){memory, argc * PAGES * 4096, 4096});
  spin(10000 * argc);
}
