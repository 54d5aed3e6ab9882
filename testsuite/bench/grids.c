/* grids-VARIANT KERNEL SIDE: prints the nanoseconds that a stencil takes for each point, and a sum
 * of the grid. The kernels are those of stencils.c or stencils.f90. */
#include "testsuite/bench/timing.h"

#include <stdio.h>
#include <string.h>

typedef void kernel(double *grid, double *spare, int side, int steps);
kernel jacobi, sweeps, box;

enum {
  ROUNDS = 15,
  POINTS_IN_A_ROUND = 32000000,
};

int main(int argc, char **argv) {
  require(argc == 3);
  kernel *chosen = !strcmp(argv[1], "jacobi") ? jacobi : !strcmp(argv[1], "sweeps") ? sweeps : box;
  int side = (int)strtol(argv[2], NULL, 10), points = side * side * (chosen == box ? side : 1);
  int steps = 1 + POINTS_IN_A_ROUND / (2 * points);
  double *grid = aligned_alloc(4096, 2 * sizeof(double) * (size_t)(points + 512));
  require(grid != NULL);
  double *spare = grid + points + 256, times[ROUNDS], sum = 0;
  for (int i = 0; i < points; i++)
    grid[i] = spare[i] = 1 + i % 7;
  for (int round = 0; round < ROUNDS; round++) {
    double start = wall_ns();
    chosen(grid, spare, side, steps);
    times[round] = (wall_ns() - start) / (2.0 * steps * points);
  }
  for (int i = 0; i < points; i++)
    sum += grid[i];
  printf("ns %f\nsum %.17g\n", quantile(times, ROUNDS, 0.5), sum);
  free(grid);
  return 0;
}
