/* Three shapes of a solver, for grids.c. With the default loop-depth, the innermost loop has a row
 * in `sweep` and in each OpenMP loop of two levels. */

/* A time loop around two sweeps. */
void jacobi(double *grid, double *spare, int side, int steps) {
  double(*restrict a)[side] = (void *)grid, (*restrict b)[side] = (void *)spare;
  for (int step = 0; step < steps; step++) {
#pragma omp parallel for
    for (int i = 1; i < side - 1; i++)
      for (int j = 1; j < side - 1; j++)
        b[i][j] = 0.25 * (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]);
#pragma omp parallel for
    for (int i = 1; i < side - 1; i++)
      for (int j = 1; j < side - 1; j++)
        a[i][j] = b[i][j];
  }
}

static void sweep(int side, double to[restrict side][side], double from[restrict side][side]) {
#pragma omp parallel for
  for (int i = 1; i < side - 1; i++)
    for (int j = 1; j < side - 1; j++)
      to[i][j] = 0.25 * (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]);
}

/* A function for each sweep. */
void sweeps(double *grid, double *spare, int side, int steps) {
  for (int step = 0; step < steps; step++) {
    sweep(side, (void *)spare, (void *)grid);
    sweep(side, (void *)grid, (void *)spare);
  }
}

static void sweep_box(int side, double to[restrict side][side][side],
                      double from[restrict side][side][side]) {
#pragma omp parallel for
  for (int i = 1; i < side - 1; i++)
    for (int j = 1; j < side - 1; j++)
      for (int k = 1; k < side - 1; k++)
        to[i][j][k] = 0.25 * from[i][j][k] +
                      0.125 * (from[i - 1][j][k] + from[i + 1][j][k] + from[i][j - 1][k] +
                               from[i][j + 1][k] + from[i][j][k - 1] + from[i][j][k + 1]);
}

/* The same in three dimensions. */
void box(double *grid, double *spare, int side, int steps) {
  for (int step = 0; step < steps; step++) {
    sweep_box(side, (void *)spare, (void *)grid);
    sweep_box(side, (void *)grid, (void *)spare);
  }
}
