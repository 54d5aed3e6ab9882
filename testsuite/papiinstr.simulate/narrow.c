/* Intrinsics that move less than a vector. Each stays within the first line of every two. */
#include <immintrin.h>

#define KERNEL(name, isa, offset, work)                                                            \
  static __attribute__((noipa, target(isa))) void name(void) {                                     \
    static char area[STEPS][2 * LINE] __attribute__((aligned(LINE)));                              \
    for (int i = 0; i < STEPS; i++) {                                                              \
      void *at = area[i] + (offset);                                                               \
      __asm__("" : "+r"(at));                                                                      \
      work;                                                                                        \
    }                                                                                              \
  }
#define USE(value) __asm__ volatile("" : : "v"(value))

enum {
  LINE = 64,
  STEPS = 100,
};

KERNEL(broadcasts, "avx", 56, USE(_mm256_broadcast_sd(at)))
KERNEL(loads_high, "sse2", 56, USE(_mm_loadh_pd(_mm_setzero_pd(), at)))
KERNEL(stores_high, "sse2", 56, _mm_storeh_pi(at, _mm_setzero_ps()))
KERNEL(streams, "sse2", 60, _mm_stream_si32(at, i))
KERNEL(moves_bytes, "sse2", 56, _mm_maskmoveu_si128(_mm_setzero_si128(), _mm_set_epi64x(0, -1), at))
KERNEL(compresses, "avx512f", 56,
       _mm512_mask_compressstoreu_epi32(at, 0x8001, _mm512_set1_epi32(i)))
KERNEL(expands, "avx512f", 56, USE(_mm512_maskz_expandloadu_epi32(0x8001, at)))
KERNEL(narrows, "avx512f", 48, _mm512_mask_cvtepi32_storeu_epi8(at, 0xffff, _mm512_set1_epi32(i)))
KERNEL(loads_one, "avx512f", 60, USE(_mm_maskz_load_ss(0xff, at)))

int main(void) {
  if (!__builtin_cpu_supports("avx"))
    return 77;
  broadcasts();
  loads_high();
  stores_high();
  streams();
  moves_bytes();
  if (!__builtin_cpu_supports("avx512f"))
    return 0;
  compresses();
  expands();
  narrows();
  loads_one();
}
