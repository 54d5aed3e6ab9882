/* Calls, most of which sampling skips, that give way to another thread on the same CPU. */
#include <pthread.h>
#include <sched.h>

__attribute__((no_instrument_function)) static void *rival(void *unused) {
  for (;;)
    sched_yield();
  return unused;
}

static void inner(int turn) {
  if (turn % 8 == 0)
    sched_yield();
}

static void outer(int turn) {
  inner(turn);
}

int main(void) {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  sched_setaffinity(0, sizeof one, &one);
  pthread_t thread;
  pthread_create(&thread, NULL, rival, NULL);
  for (int turn = 0; turn < 2000; turn++)
    outer(turn);
}
