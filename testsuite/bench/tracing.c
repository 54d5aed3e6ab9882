/* tracing REQUESTS: serves requests of a dozen steps without a pause, and prints percentiles of
 * their duration in microseconds, by the wall clock and by this thread's CPU clock. */
#include "testsuite/bench/timing.h"

#include <stdio.h>

MEASURED uint64_t step(uint64_t value) {
  return multiply(value, 100);
}

MEASURED uint64_t request(uint64_t value) {
  for (int i = 0; i < 12; i++)
    value = step(value);
  return opaque(value);
}

UNSEEN static void print_percentiles(const char *clock, double *durations, size_t count) {
  static const double percents[] = {50, 99, 99.9};
  for (size_t i = 0; i < sizeof percents / sizeof *percents; i++)
    printf("%s-p%g %.2f\n", clock, percents[i],
           quantile(durations, count, percents[i] / 100) / 1e3);
}

UNSEEN int main(int argc, char **argv) {
  size_t count = strtoul(argv[argc - 1], NULL, 10);
  double *wall = calloc(count, sizeof *wall), *cpu = calloc(count, sizeof *cpu);
  require(wall && cpu);
  for (size_t i = 0; i < count; i++) {
    double cpu_start = cpu_ns(), wall_start = wall_ns();
    request(i);
    wall[i] = wall_ns() - wall_start;
    cpu[i] = cpu_ns() - cpu_start;
  }
  print_percentiles("wall", wall, count);
  print_percentiles("cpu", cpu, count);
  free(wall);
  free(cpu);
}
