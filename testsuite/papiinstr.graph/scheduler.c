/* Starts two fibers on the main thread. When each has yielded, a new thread takes it over. */
#include <pthread.h>
#include <ucontext.h>

enum {
  FIBERS = 2,
  STACK_SIZE = 1 << 18
};

void run_fiber(int fiber);
void yield(int fiber);

static ucontext_t fibers[FIBERS], hosts[FIBERS];
static char stacks[FIBERS][STACK_SIZE];

void yield(int fiber) {
  swapcontext(&fibers[fiber], &hosts[fiber]);
}

static void *host(void *fiber) {
  swapcontext(&hosts[(ucontext_t *)fiber - fibers], fiber);
  return NULL;
}

int main(void) {
  pthread_t threads[FIBERS];
  for (int i = 0; i < FIBERS; i++) {
    getcontext(&fibers[i]);
    fibers[i].uc_stack = (stack_t){.ss_sp = stacks[i], .ss_size = STACK_SIZE};
    makecontext(&fibers[i], (void (*)(void))run_fiber, 1, i);
    host(&fibers[i]);
  }
  for (int i = 0; i < FIBERS; i++)
    pthread_create(&threads[i], NULL, host, &fibers[i]);
  for (int i = 0; i < FIBERS; i++)
    pthread_join(threads[i], NULL);
}
