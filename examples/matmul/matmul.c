/* The same matrix product in two loop orders. usage: matmul [SIZE] */
#include <stdio.h>
#include <stdlib.h>

enum {
  DEFAULT_SIZE = 512,
  LARGEST_SIZE = 8192,
  ROUNDS = 3
};

/* The inner loop walks down a column of b: a new cache line at every step. */
static void multiply_ijk(size_t n, const double *a, const double *b, double *product) {
  for (size_t i = 0; i < n; i++)
    for (size_t j = 0; j < n; j++)
      for (size_t k = 0; k < n; k++)
        product[i * n + j] += a[i * n + k] * b[k * n + j];
}

/* The inner loop walks along a row of b: a new cache line every eight steps. */
static void multiply_ikj(size_t n, const double *a, const double *b, double *product) {
  for (size_t i = 0; i < n; i++)
    for (size_t k = 0; k < n; k++)
      for (size_t j = 0; j < n; j++)
        product[i * n + j] += a[i * n + k] * b[k * n + j];
}

int main(int argc, char **argv) {
  size_t n = argc > 1 ? strtoul(argv[1], NULL, 10) : DEFAULT_SIZE, cells = n * n;
  double *a = n >= 1 && n <= LARGEST_SIZE ? malloc(4 * cells * sizeof *a) : NULL;
  if (!a) {
    fprintf(stderr, "usage: matmul [SIZE], from 1 to %d as memory allows\n", LARGEST_SIZE);
    return 2;
  }
  double *b = a + cells, *by_columns = b + cells, *by_rows = by_columns + cells;
  for (size_t i = 0; i < cells; i++) {
    a[i] = (double)(i % 7);
    b[i] = (double)(i % 5);
    by_columns[i] = by_rows[i] = 0;
  }
  for (int round = 0; round < ROUNDS; round++) {
    multiply_ijk(n, a, b, by_columns);
    multiply_ikj(n, a, b, by_rows);
  }
  size_t differences = 0;
  for (size_t i = 0; i < cells; i++)
    differences += by_columns[i] != by_rows[i];
  printf("%zu x %zu: the two orders differ in %zu cells\n", n, n, differences);
  free(a);
  return differences != 0;
}
