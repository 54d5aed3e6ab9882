/* One thread exits while the others are in the middle of calls. */
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum {
  SPINNERS = 3
};

static int spinning;
static _Thread_local volatile int sink;

static void step(void) {
  sink++;
}

static void *spin(void *unused) {
  for (int turn = 0; turn < 1000; turn++)
    step();
  __atomic_fetch_add(&spinning, 1, __ATOMIC_RELEASE);
  for (;;)
    step();
  return unused;
}

static void *quit(void *unused) {
  (void)unused;
  while (__atomic_load_n(&spinning, __ATOMIC_ACQUIRE) < SPINNERS)
    usleep(100);
  exit(7);
}

int main(void) {
  pthread_t thread;
  for (int i = 0; i < SPINNERS; i++)
    pthread_create(&thread, NULL, spin, NULL);
  pthread_create(&thread, NULL, quit, NULL);
  pthread_join(thread, NULL);
}
