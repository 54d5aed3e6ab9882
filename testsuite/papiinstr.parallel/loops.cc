/* A line that says "loop CALLS ROUNDS" has a row with those, at the default depth. */
#include <cstdio>
/* clang-format off */
static int cells[40][40][40];
static volatile int ten = 10;

static int shapes(int n) {
  int sum = 0, i = 0;
  for (i = 0; i < n; i++) /* loop 1 10 */
    sum += i;
  for (i = 0; i < n - 10; i++) /* loop 1 0 */
    sum++;
  while (i < n && sum) /* loop 1 10 */
    i++;
  do { i--; } while (i > 3); /* loop 1 7 */
  for (i = 0; i < n; i++) { /* loop 1 5 */
    if (i == 4)
      break;
    if (i % 2)
      continue;
    sum++;
  }
  for (;;) { /* loop 1 4 */
    if (++i == 8)
      break;
    sum++;
  }
  while (i) { /* loop 1 2 */
    while (i % 4 != 1) /* loop 2 6 */
      i--;
    i--;
  }
  return sum;
}

static int nest(int n) {
  for (int i = 0; i < n; i++) /* loop 1 10 */
    for (int j = 0; j < n; j++) /* loop 10 100 */
      for (int k = 0; k < n; k++)
        cells[i][j][k] = i + j + k;
  for (int i = 0; i < n; i++) /* loop 1 3 */
    for (int j = 0; j < n; j++) /* loop 3 30 */
      if (cells[i][j][0] == 11)
        return i;
  return -1;
}

static void fail_at(int i) {
  if (i == 2)
    throw i;
}

static void thrown_out(int n) {
  for (int i = 0; i < n; i++) /* loop 2 6 */
    fail_at(i);
}

static void after() {}

static void caught(int n) {
  try {
    for (int i = 0; i < n; i++) /* loop 1 3 */
      fail_at(i);
  } catch (int) {
    after();
  }
  for (int i = 0; i < n / 5; i++) /* loop 1 2 */
    try {
      thrown_out(n);
    } catch (int) {
    }
}

static void shared(int n) {
#pragma omp parallel num_threads(2)
  for (int step = 0; step < n / 5; step++) { /* loop 2 4 */
#pragma omp for schedule(static, 2) /* loop 4 20 */
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        cells[0][i][j]++;
  }
#pragma omp parallel for schedule(dynamic) num_threads(1) /* loop 1 10 */
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) /* loop 10 100 */
      cells[0][i][j]++;
#pragma omp parallel for collapse(2) num_threads(2) /* loop 2 100 */
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      cells[0][i][j]++;
#pragma omp parallel for simd num_threads(2) /* loop 2 10 */
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      cells[0][j][i]++;
  double sums[4] = {}, total = 0;
#pragma omp parallel for reduction(+ : sums) num_threads(2) /* loop 2 10 */
  for (int i = 0; i < n; i++) {
    sums[i % 4] += i;
#pragma omp atomic
    total += i;
  }
  std::printf("%g %g\n", sums[0], total);
}

static int untested(int n) {
  int i = 0;
  do { /* loop 1 10 */
    cells[1][0][0]++;
  } while (++i < n);
  while (true) { /* loop 1 2 */
    int half = i / 2;
    for (;;) /* loop 2 8 */
      if (--i == half)
        break;
    if (i < 3)
      break;
  }
  for (;;) { /* loop 1 2 */
    while (++i % 4) /* loop 2 4 */
      cells[1][0][0]++;
    if (i == 8)
      break;
  }
again: /* loop 1 2 */
  i++;
  if (i < n)
    goto again;
  return i;
}

int main() {
  untested(ten);
  caught(ten);
  shared(ten);
  std::printf("%d %d\n", shapes(ten), nest(ten));
}
