/* work PAGES [THREADS]: each thread faults on PAGES pages, sleeps 20 times and spins, with all the
 * threads alive at once. Prints bounds on the main thread's context switches in `sleeps`. */
#include "testsuite/lib/workload.h"

#include <pthread.h>
#include <stdio.h>
#include <sys/resource.h>

static size_t page_count;
static pthread_barrier_t barrier;

static long switches(void) {
  struct rusage usage;
  getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_nvcsw + usage.ru_nivcsw;
}

__attribute__((noipa)) static void faults(const struct pages *pages) {
  touch(pages);
}

__attribute__((noipa)) static long sleeps(void) {
  long before = switches();
  for (int i = 0; i < 20; i++)
    usleep(200);
  return switches() - before;
}

__attribute__((noipa)) static void short_spin(unsigned long turns) {
  spin(turns);
}

__attribute__((noipa)) static void long_spin(unsigned long turns) {
  spin(turns);
}

static void *run_thread(void *unused) {
  struct pages pages = fresh_pages(page_count);
  faults(&pages);
  short_spin(1000);
  long_spin(101000);
  pthread_barrier_wait(&barrier);
  return unused;
}

int main(int argc, char **argv) {
  static pthread_t threads[2000];
  page_count = argc > 1 ? strtoul(argv[1], NULL, 10) : 100;
  unsigned thread_count = argc > 2 ? (unsigned)strtoul(argv[2], NULL, 10) : 1;
  pthread_barrier_init(&barrier, NULL, thread_count);
  for (unsigned i = 1; i < thread_count; i++)
    if (pthread_create(&threads[i], NULL, run_thread, NULL) != 0)
      return 1;
  run_thread(NULL);
  for (unsigned i = 1; i < thread_count; i++)
    pthread_join(threads[i], NULL);
  long before = switches();
  long least = sleeps();
  printf("%ld %ld\n", least, switches() - before);
  return 0;
}
