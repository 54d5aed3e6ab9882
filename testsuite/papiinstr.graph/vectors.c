/* Loops that GCC vectorizes at -O3. */
enum {
  SIZE = 1024
};

static float a[SIZE], b[SIZE];
static unsigned long words[SIZE];
static int numbers[SIZE];

static inline float twice(float x) {
  return 2 * x;
}

__attribute__((noipa)) static void scale(float *restrict to, const float *restrict from, int n) {
  for (int i = 0; i < n; i++)
    to[i] += twice(from[i]);
}

/* Its data have the type of a counter. */
__attribute__((noipa)) static void fill(unsigned long *to, int n) {
  for (int i = 0; i < n; i++)
    to[i] += i;
}

__attribute__((noipa)) static int sum_rows(const int *from, int rows, int columns) {
  int sum = 0;
  for (int row = 0; row < rows; row++)
    for (int column = 0; column < columns; column++)
      sum += from[row * columns + column];
  return sum;
}

__attribute__((noipa)) static void choose(int *to, const int *from, int n) {
  for (int i = 0; i < n; i++) {
    int value = from[i];
    if (value > 5)
      value *= 3;
    to[i] = value;
  }
}

/* The pragma does not cover the counters. */
__attribute__((noipa)) static void promised(int *to, int n) {
#pragma omp simd
  for (int i = 0; i < n; i++)
    to[i] = to[i] & 1 ? to[i] * 3 : i;
}

int main(void) {
  scale(a, b, 1001);
  scale(a, b, 1);
  scale(a, b, 0);
  fill(words, 1003);
  const int sum = sum_rows(numbers, 7, 101);
  promised(numbers, 1005);
  choose(numbers, numbers + 512, 501);
  return sum;
}
