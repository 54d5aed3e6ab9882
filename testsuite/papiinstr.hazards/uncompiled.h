#include <setjmp.h>

int run_protected(void (*callback)(void));
void fail_protected(void);
long raw_fork(void);
void jump_to(jmp_buf target);
