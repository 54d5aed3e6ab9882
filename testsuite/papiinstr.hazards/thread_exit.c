#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdio.h>

static sem_t waiting;
static pthread_key_t key;

static void forget(void *value) {
  puts(value);
}

static void leave(void) {
  pthread_exit(NULL);
}

static void *exits(void *unused) {
  pthread_setspecific(key, "exited");
  leave();
  return unused;
}

static void block(void) {
  sem_post(&waiting);
  for (;;) { /* not pause(): ThreadSanitizer stops following a thread that is cancelled in it */
    pthread_testcancel();
    sched_yield();
  }
}

static void *is_cancelled(void *unused) {
  pthread_setspecific(key, "cancelled");
  block();
  return unused;
}

int main(void) {
  pthread_t thread;
  void *result;
  sem_init(&waiting, 0, 0);
  pthread_key_create(&key, forget);
  pthread_create(&thread, NULL, exits, NULL);
  pthread_join(thread, NULL);
  pthread_create(&thread, NULL, is_cancelled, NULL);
  sem_wait(&waiting);
  pthread_cancel(thread);
  pthread_join(thread, &result);
  printf("%d\n", result == PTHREAD_CANCELED);
}
