/* Heat spreads over a plate. Each MPI rank has a strip of it, whose rows its OpenMP threads share.
 * The imbalance is planted: the last rank has twelve times the rows, so the others wait for it in
 * MPI_Sendrecv. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum {
  STEPS = 200,
  ROWS = 100,
  COLUMNS = 1000
};

typedef double row[COLUMNS];

/* cells[0] and cells[count + 1] are copies of the neighbours' outermost rows. */
struct strip {
  row *cells, *next;
  int count, above, below;
};

static void exchange_edges(const struct strip *strip) {
  row *cells = strip->cells;
  MPI_Sendrecv(cells[1], COLUMNS, MPI_DOUBLE, strip->above, 0, cells[strip->count + 1], COLUMNS,
               MPI_DOUBLE, strip->below, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Sendrecv(cells[strip->count], COLUMNS, MPI_DOUBLE, strip->below, 0, cells[0], COLUMNS,
               MPI_DOUBLE, strip->above, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/* Returns the heat in the strip. */
static double relax(struct strip *strip) {
  row *cells = strip->cells, *next = strip->next;
  double heat = 0;
#pragma omp parallel for reduction(+ : heat)
  for (int i = 1; i <= strip->count; i++)
    for (int j = 1; j < COLUMNS - 1; j++) {
      next[i][j] = (cells[i - 1][j] + cells[i + 1][j] + cells[i][j - 1] + cells[i][j + 1]) / 4;
      heat += next[i][j];
    }
  strip->cells = next;
  strip->next = cells;
  return heat;
}

int main(int argc, char **argv) {
  int rank, ranks, threading;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  struct strip strip = {.count = rank + 1 < ranks ? ROWS : 12 * ROWS,
                        .above = rank > 0 ? rank - 1 : MPI_PROC_NULL,
                        .below = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL};
  strip.cells = calloc((size_t)strip.count + 2, sizeof(row));
  strip.next = calloc((size_t)strip.count + 2, sizeof(row));
  if (!strip.cells || !strip.next)
    abort();
  if (rank == 0)
    strip.cells[0][COLUMNS / 2] = strip.next[0][COLUMNS / 2] = 100;

  double heat = 0, total = 0;
  for (int step = 0; step < STEPS; step++) {
    exchange_edges(&strip);
    heat = relax(&strip);
  }
  MPI_Reduce(&heat, &total, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0)
    printf("heat in the plate after %d steps on %d ranks: %.1f\n", STEPS, ranks, total);
  free(strip.cells);
  free(strip.next);
  return MPI_Finalize();
}
