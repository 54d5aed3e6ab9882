/* threads LIVE BATCHES: runs BATCHES times LIVE threads, those of a batch all at once. */
#include "testsuite/lib/workload.h"

#include <dirent.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/resource.h>

static pthread_barrier_t all_live;

static void work(void) {}

static void *worker(void *unused) {
  work();
  pthread_barrier_wait(&all_live);
  work();
  return unused;
}

__attribute__((no_instrument_function)) int main(int argc, char **argv) {
  static pthread_t threads[1000];
  long live = strtol(argv[argc - 2], NULL, 10);
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, (size_t)PTHREAD_STACK_MIN);
  pthread_barrier_init(&all_live, NULL, (unsigned)live);
  for (long batches = strtol(argv[argc - 1], NULL, 10); batches; batches--) {
    for (long i = 0; i < live; i++)
      if (pthread_create(&threads[i], &small, worker, NULL) != 0)
        return 1;
    for (long i = 0; i < live; i++)
      pthread_join(threads[i], NULL);
  }
  int descriptors = 0;
  DIR *directory = opendir("/proc/self/fd");
  while (directory && readdir(directory))
    descriptors++;
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  printf("descriptors: %d\nkilobytes: %ld\n", descriptors, usage.ru_maxrss);
}
