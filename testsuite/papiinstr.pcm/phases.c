/* phases [CONFIG [OUTPUT]]: two phases, in which three threads each touch 100 and then 300 pages
 * and spin for 1,000 times as many turns. They advance the mock PMU by as much, and
 * with HYBRID set the first spends one phase on an E-core. One thread is older than the counters
 * and one younger. It is C and C++. */
#include "testsuite/lib/mock-pmu/control.h"
#include "testsuite/lib/workload.h"

#include <perf_counters.h>
#include <pthread.h>
#include <stdio.h>

/* Through pipes, whose cost in user mode does not depend on who arrives first. */
struct worker {
  pthread_t thread;
  int orders[2], answers[2];
};

static void work(unsigned long amount) {
  struct pages pages = fresh_pages(amount);
  touch(&pages);
  spin(1000 * amount);
  mock_pmu(ADVANCE, amount);
}

static void *serve(void *argument) {
  const struct worker *worker = (const struct worker *)argument;
  unsigned long amount;
  while (read(worker->orders[0], &amount, sizeof amount) > 0) {
    work(amount);
    if (write(worker->answers[1], "", 1) != 1)
      abort();
  }
  return NULL;
}

static void hire(struct worker *worker) {
  if (pipe(worker->orders) || pipe(worker->answers) ||
      pthread_create(&worker->thread, NULL, serve, worker))
    abort();
}

static void phase(const struct worker *workers, unsigned long amount) {
  char answer;
  PCM_start();
  mock_pmu(MOVE, (getenv("HYBRID") != NULL) & (amount == 100));
  work(amount);
  for (int i = 0; i < 2; i++)
    if (write(workers[i].orders[1], &amount, sizeof amount) < 0 ||
        read(workers[i].answers[0], &answer, 1) != 1)
      abort();
  usleep(20000); /* until the workers wait again */
  PCM_stop();
}

int main(int argc, char **argv) {
  static struct worker workers[2];
  PCM_CONFIG = argc > 1 ? argv[1] : NULL;
  hire(&workers[0]);
  PCM_initPerformanceMonitor(NULL, argc > 2 ? argv[2] : NULL);
  hire(&workers[1]);
  phase(workers, 1);
  for (unsigned long amount = 100; amount <= 300; amount += 200) {
    phase(workers, amount);
    PCM_printResults();
    PCM_accumulate();
    PCM_log("--");
  }
  PCM_printAccumulators();
  PCM_cleanup();
  PCM_cleanup();
  return PCM_OUT != NULL || PCM_CONFIG != (argc > 1 ? argv[1] : NULL);
}
