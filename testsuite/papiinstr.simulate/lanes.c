/* Vector operations that touch some lanes only, or lanes that lie apart. */
#include <immintrin.h>
#include <stdio.h>
#include <sys/mman.h>

#define KERNEL static __attribute__((noipa, target("avx2")))

enum {
  INTS_IN_A_LINE = 16,
  COUNT = 4096,
};

static int *fresh(void) {
  return mmap(NULL, 1 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

KERNEL int gathers(const int *at) {
  __m256i lines = _mm256_setr_epi32(0, 16, 32, 48, 64, 80, 96, 97);
  return _mm256_extract_epi32(_mm256_i32gather_epi32(at, lines, sizeof *at), 0);
}

KERNEL int loads_half(const int *at) {
  __m256i mask = _mm256_setr_epi32(-1, -1, -1, -1, 0, 0, 0, 0);
  return _mm256_extract_epi32(_mm256_maskload_epi32(at + INTS_IN_A_LINE - 4, mask), 0);
}

KERNEL void stores_where_asked(int *restrict to, const int *restrict asked) {
  for (int i = 0; i < COUNT; i++)
    if (asked[i])
      to[i] = i;
}

static __attribute__((noipa)) void evict(const volatile int *at) {
  for (int i = 0; i < 16 * COUNT; i++)
    (void)at[i];
}

int main(void) {
  if (!__builtin_cpu_supports("avx2"))
    return 77;
  int *asked = fresh();
  asked[0] = asked[100] = asked[1000] = 1;
  evict(fresh());
  stores_where_asked(fresh(), asked);
  printf("%d\n", gathers(fresh()) + loads_half(fresh()));
}
