/* Makes 1, then 100 calls of step() in a pause, then 10; a child that is forked in the pause makes
 * 1000 in it and 3 after. */
#include "papiinstr.h"

#include <sys/wait.h>
#include <unistd.h>

static volatile int sink;

#define BRANCH(bit)                                                                                \
  if (value >> (bit)&1)                                                                            \
    sink += (bit);
#define BRANCHES(n) BRANCH(n) BRANCH((n) + 1) BRANCH((n) + 2) BRANCH((n) + 3)

/* Too many paths for a counter each. */
static __attribute__((noinline)) void wide(int value) {
  BRANCHES(0) BRANCHES(4) BRANCHES(8) BRANCHES(12) BRANCHES(16)
}

static int tiny(int value) {
  return value + 1;
}

static __attribute__((noinline)) void step(void) {
  papiinstr_begin("inner");
  wide(tiny(4));
  papiinstr_end("inner");
}

static void steps(int count) {
  while (count--)
    step();
}

int main(void) {
  papiinstr_begin("before");
  steps(1);
  papiinstr_pause();
  papiinstr_pause();
  papiinstr_end("before");
  papiinstr_begin("during");
  steps(100);
  pid_t child = fork();
  if (!child)
    steps(1000);
  papiinstr_resume();
  steps(child ? 10 : 3);
  papiinstr_end("during");
  return child && wait(NULL) < 0;
}
