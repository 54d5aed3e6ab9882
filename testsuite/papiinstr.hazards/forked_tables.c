/* After a fork, the parent goes through tables of the runtime's that span many pages. */
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void descend(int depth) {
  if (depth)
    descend(depth - 1);
  __asm__ volatile("");
}

static void after_fork(void) {
  descend(1000);
}

__attribute__((no_instrument_function, noinline)) static void own_the_stack(void) {
  char stack[1 << 18];
  memset(stack, 1, sizeof stack);
  __asm__ volatile("" : : "r"(stack) : "memory");
}

int main(void) {
  own_the_stack();
  after_fork();
  if (fork() == 0)
    execlp("true", "true", (char *)NULL);
  wait(NULL);
  own_the_stack();
  after_fork();
}
