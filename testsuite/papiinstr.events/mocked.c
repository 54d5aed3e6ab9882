/* Runs on mock-pmu.c. With an argument, it loses the PMU half-way. */
#include <stddef.h>

__attribute__((weak)) void mock_pmu_advance(long count);
__attribute__((weak)) void mock_pmu_evict(void);

__attribute__((noipa)) static void inner(void) {
  mock_pmu_advance(700);
}

__attribute__((noipa)) static void outer(void) {
  mock_pmu_advance(5000000000);
  inner();
}

int main(int argc, char **argv) {
  (void)argv;
  for (int i = 0; i < 10; i++) {
    if (argc > 1 && i == 5)
      mock_pmu_evict();
    outer();
    inner();
  }
  return 0;
}
