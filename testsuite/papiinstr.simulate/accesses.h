/* A seeded stream of accesses, which keeps coming back to places near its last ones. */
#include <stdint.h>

enum {
  ACCESSES = 30000,
  AREA = 1 << 20,
};

struct access {
  uint64_t random, offset, size;
};

static inline __attribute__((always_inline)) struct access next_access(struct access last) {
  uint64_t random = last.random * 6364136223846793005U + 1442695040888963407U;
  uint64_t step = random >> 40, kind = random >> 32 & 7;
  uint64_t offset = kind < 3   ? last.offset + step % 96 - 48
                    : kind < 5 ? step % 6 * 4096 + (step >> 8) % 160
                    : kind < 7 ? step % (AREA / 64)
                               : step;
  return (struct access){random, offset % AREA, UINT64_C(1) << (random >> 28 & 3) * 2};
}
