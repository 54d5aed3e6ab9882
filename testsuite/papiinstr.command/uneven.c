/* Threads 1 to 3 each call `even` and `uneven` once, and the second call takes time in thread 2
 * only. They run one after another, so that their numbers are known. */
#include <pthread.h>
#include <unistd.h>

static void even(void) {
  usleep(1000);
}

static void uneven(long thread) {
  if (thread == 2)
    usleep(300000);
}

static void *work(void *thread) {
  even();
  uneven(*(long *)thread);
  return NULL;
}

int main(void) {
  for (long number = 1; number <= 3; number++) {
    pthread_t thread;
    pthread_create(&thread, NULL, work, &number);
    pthread_join(thread, NULL);
  }
  uneven(0);
  return 0;
}
