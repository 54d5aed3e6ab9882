#include <setjmp.h>

int run_protected(void (*callback)(void));
void fail_protected(void);
void jump_to(jmp_buf target);
