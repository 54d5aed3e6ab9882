/* Threads that are woken just before the process ends, so that some reach their next probe after
 * they were asked to hold still and before their figures are copied. */
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

enum {
  THREADS = 100
};

static sem_t begun;
static pthread_barrier_t end;

static void waits_for_the_end(void) {
  sem_post(&begun);
  pthread_barrier_wait(&end);
}

static void *run(void *unused) {
  waits_for_the_end();
  return unused;
}

int main(void) {
  pthread_t thread;
  sem_init(&begun, 0, 0);
  pthread_barrier_init(&end, NULL, THREADS + 1);
  for (int i = 0; i < THREADS; i++) {
    pthread_create(&thread, NULL, run, NULL);
    sem_wait(&begun);
  }
  usleep(50000);
  pthread_barrier_wait(&end);
}
