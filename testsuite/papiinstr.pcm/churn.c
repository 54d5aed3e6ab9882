/* Opens and reads the counters while two threads start others as fast as they can. */
#include <perf_counters.h>
#include <pthread.h>
#include <stddef.h>

static void *idle(void *unused) {
  return unused;
}

static void *start_threads(void *unused) {
  for (pthread_t thread; pthread_create(&thread, NULL, idle, NULL) == 0;)
    pthread_join(thread, NULL);
  return unused;
}

int main(void) {
  pthread_t thread;
  for (int i = 0; i < 2; i++)
    pthread_create(&thread, NULL, start_threads, NULL);
  for (int opening = 0; opening < 20; opening++) {
    PCM_initPerformanceMonitor(NULL, NULL);
    for (int pair = 0; pair < 200; pair++) {
      PCM_start();
      PCM_stop();
      PCM_accumulate();
    }
    PCM_cleanup();
  }
  PCM_printAccumulators();
  return 0;
}
