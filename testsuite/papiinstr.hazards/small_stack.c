/* Fills a trace buffer and then exits, on a fiber with a stack of 4 KiB. */
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

static void leaf(void) {}

static void fiber(void) {
  for (int i = 0; i < 20000; i++)
    leaf();
  _exit(0);
}

int main(void) {
  static ucontext_t scheduler, context;
  size_t page = (size_t)sysconf(_SC_PAGESIZE);
  char *guard = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(guard, page, PROT_NONE);
  getcontext(&context);
  context.uc_stack = (stack_t){.ss_sp = guard + page, .ss_size = 4096};
  makecontext(&context, fiber, 0);
  swapcontext(&scheduler, &context);
  return 1;
}
