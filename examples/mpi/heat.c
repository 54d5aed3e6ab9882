/* Heat spreads along a rod that is cut into one piece for each MPI rank. Higher ranks have longer
 * pieces, so the lower ones wait for them in MPI_Sendrecv. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum {
  STEPS = 200,
  CELLS = 20000
};

/* cells[0] and cells[count + 1] are copies of the neighbours' outermost cells. */
struct piece {
  double *cells;
  size_t count;
  int left, right;
};

static void exchange_edges(const struct piece *piece) {
  double *cells = piece->cells;
  MPI_Sendrecv(&cells[1], 1, MPI_DOUBLE, piece->left, 0, &cells[piece->count + 1], 1, MPI_DOUBLE,
               piece->right, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Sendrecv(&cells[piece->count], 1, MPI_DOUBLE, piece->right, 0, &cells[0], 1, MPI_DOUBLE,
               piece->left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/* Returns the heat in the piece. */
static double relax(const struct piece *piece) {
  double *cells = piece->cells, previous = cells[0], heat = 0;
  for (size_t i = 1; i <= piece->count; i++) {
    double current = cells[i];
    cells[i] = (previous + 2 * current + cells[i + 1]) / 4;
    heat += cells[i];
    previous = current;
  }
  return heat;
}

int main(int argc, char **argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  struct piece piece = {.count = (size_t)CELLS * (rank + 1),
                        .left = rank > 0 ? rank - 1 : MPI_PROC_NULL,
                        .right = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL};
  piece.cells = calloc(piece.count + 2, sizeof *piece.cells);
  if (!piece.cells)
    return MPI_Abort(MPI_COMM_WORLD, 1);
  if (rank == 0)
    piece.cells[0] = 100;

  double heat = 0, total = 0;
  for (int step = 0; step < STEPS; step++) {
    exchange_edges(&piece);
    heat = relax(&piece);
  }
  MPI_Reduce(&heat, &total, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0)
    printf("heat in the rod after %d steps on %d ranks: %.1f\n", STEPS, ranks, total);
  free(piece.cells);
  return MPI_Finalize();
}
