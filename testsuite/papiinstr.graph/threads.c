/* Threads run the same functions at once: one with few paths and one with many. */
#include <pthread.h>

enum {
  THREADS = 4,
  CALLS = 1 << 18,
};

static _Thread_local volatile unsigned sink;

#define STEP(bit)                                                                                  \
  if (x & (1U << (bit)))                                                                           \
  sink = (bit)
#define FOUR_STEPS(first)                                                                          \
  STEP(first);                                                                                     \
  STEP((first) + 1);                                                                               \
  STEP((first) + 2);                                                                               \
  STEP((first) + 3)

__attribute__((noinline)) static void few(unsigned x) {
  FOUR_STEPS(0);
}

__attribute__((noinline)) static void many(unsigned x) {
  FOUR_STEPS(0);
  FOUR_STEPS(4);
  FOUR_STEPS(8);
  FOUR_STEPS(12);
}

static void *work(void *unused) {
  for (unsigned i = 0; i < CALLS; i++) {
    few(i);
    many(i % 2048);
  }
  return unused;
}

int run_threads(void) {
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++)
    if (pthread_create(&threads[i], NULL, work, NULL))
      return 1;
  for (int i = 0; i < THREADS; i++)
    pthread_join(threads[i], NULL);
  return 0;
}
