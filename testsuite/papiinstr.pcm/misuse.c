/* Calls out of order, then sums over two initializations. */
#include "testsuite/lib/workload.h"

#include <perf_counters.h>

int main(void) {
  PCM_start();
  PCM_stop();
  PCM_printResults();
  for (int i = 0; i < 2; i++) {
    struct pages pages = fresh_pages(25);
    PCM_initPerformanceMonitor(NULL, NULL);
    PCM_printResults();
    PCM_start();
    touch(&pages);
    PCM_stop();
    PCM_accumulate();
    PCM_cleanup();
  }
  PCM_printAccumulators();
  return 0;
}
