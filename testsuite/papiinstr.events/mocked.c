/* mocked [evict|visit|stay|close]: runs on the mock PMU. `outer` counts 5,000,000,000 itself and
 * `inner` 700. With evict another profiler takes the counters for a while; with visit `inner` goes
 * to the second kind of core and back between its probes; with stay each round ends on the other
 * kind; with close it closes all fds after the first round. */
#include "testsuite/lib/mock-pmu/control.h"

#include <string.h>

static const char *plot = "";

__attribute__((noipa)) static void inner(void) {
  mock_pmu(ADVANCE, 100);
  if (strcmp(plot, "visit") == 0)
    mock_pmu(MOVE, 1);
  mock_pmu(ADVANCE, 600);
  if (strcmp(plot, "visit") == 0)
    mock_pmu(MOVE, 0);
}

__attribute__((noipa)) static void outer(int round) {
  if (strcmp(plot, "stay") == 0)
    mock_pmu(MOVE, round % 2 == 0);
  if (strcmp(plot, "evict") == 0)
    mock_pmu(OCCUPY, round == 5);
  if (strcmp(plot, "close") == 0 && round == 1)
    closefrom(3);
  mock_pmu(ADVANCE, 5000000000);
  inner();
}

int main(int argc, char **argv) {
  plot = argc > 1 ? argv[1] : plot;
  for (int round = 0; round < 10; round++) {
    outer(round);
    inner();
  }
  return 0;
}
