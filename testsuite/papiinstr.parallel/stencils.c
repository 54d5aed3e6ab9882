/* Loop nests that GCC vectorizes: at each depth, with a sum, and around a loop that it unrolls. */
enum {
  SIDE = 256
};
float from[SIDE][SIDE], to[SIDE][SIDE], vectors[SIDE][4];

void line(float *restrict out, const float *restrict in, int count) {
  for (int i = 1; i < count - 1; i++)
    out[i] = in[i - 1] + in[i + 1];
}

void plane(int count) {
  for (int i = 1; i < count - 1; i++)
    for (int j = 1; j < count - 1; j++)
      to[i][j] = 0.25F * (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]);
}

void steps(int count) {
  for (int step = 0; step < count; step++)
    for (int i = 1; i < count - 1; i++)
      for (int j = 0; j < count; j++)
        to[i][j] += from[i - 1][j] + from[i + 1][j];
}

float norm(int count) {
  float sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
  for (int i = 0; i < count; i++)
    sum += to[0][i] * to[0][i];
  return sum;
}

void lengths(int count) {
  for (int i = 0; i < count; i++) {
    float sum = 0;
    for (int k = 0; k < 4; k++)
      sum += vectors[i][k] * vectors[i][k];
    to[0][i] = sum;
  }
}
