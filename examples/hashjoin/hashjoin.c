/* A hash join on a shared table, measured by phase. Thread 0 alone calls PCM_*, between barriers,
 * and the counts cover all the threads. Usage: hashjoin [CONFIG [OUTPUT]] */
#include <perf_counters.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum {
  THREADS = 4,
  BUILD_ROWS = 1 << 20,
  PROBE_ROWS = 1 << 22,
  SLOT_BITS = 21,
  SLOTS = 1 << SLOT_BITS,
};

static _Atomic uint32_t table[SLOTS]; /* keys; 0 is a free slot */
static atomic_ulong matches;
static pthread_barrier_t barrier;

static uint32_t home_slot(uint32_t key) {
  return key * 2654435761U >> (32 - SLOT_BITS);
}

static void build(uint32_t thread) {
  for (uint32_t key = thread + 1; key <= BUILD_ROWS; key += THREADS)
    for (uint32_t slot = home_slot(key);; slot = (slot + 1) % SLOTS)
      if (atomic_compare_exchange_strong(&table[slot], &(uint32_t){0}, key))
        break;
}

/* Half of the probing rows have a partner. */
static void probe(uint32_t thread) {
  unsigned long found = 0;
  for (uint32_t row = thread; row < PROBE_ROWS; row += THREADS) {
    uint32_t key = row % (2 * BUILD_ROWS) + 1;
    for (uint32_t slot = home_slot(key); table[slot]; slot = (slot + 1) % SLOTS)
      found += table[slot] == key;
  }
  matches += found;
}

static void measure(char *title, void (*phase)(uint32_t), uint32_t thread) {
  if (thread == 0)
    PCM_start();
  pthread_barrier_wait(&barrier);
  phase(thread);
  pthread_barrier_wait(&barrier);
  if (thread == 0) {
    PCM_stop();
    PCM_accumulate();
    PCM_log(title);
    PCM_printResults();
  }
}

static void *join(void *argument) {
  uint32_t thread = (uint32_t)(uintptr_t)argument;
  if (thread == 0)
    PCM_initPerformanceMonitor(NULL, NULL);
  measure("== build", build, thread);
  measure("== probe", probe, thread);
  return NULL;
}

int main(int argc, char **argv) {
  PCM_CONFIG = argc > 1 ? argv[1] : NULL;
  PCM_OUT = argc > 2 ? argv[2] : NULL;
  pthread_barrier_init(&barrier, NULL, THREADS);
  pthread_t threads[THREADS];
  for (uintptr_t i = 0; i < THREADS; i++)
    if (pthread_create(&threads[i], NULL, join, (void *)i) != 0)
      return EXIT_FAILURE;
  for (int i = 0; i < THREADS; i++)
    pthread_join(threads[i], NULL);
  PCM_log("== both");
  PCM_printAccumulators();
  PCM_cleanup();
  printf("%lu matches\n", (unsigned long)matches);
  return EXIT_SUCCESS;
}
