/* Random values against a bound in the middle of their type's range, and against one at its end. */
#include <stdint.h>

static volatile int sink;

#define COMPARISON(name, type, source, test)                                                       \
  static __attribute__((noipa)) void name(type bound) {                                            \
    (void)bound;                                                                                   \
    uint64_t random = __LINE__;                                                                    \
    for (int i = 0; i < 4000; i++) {                                                               \
      random = random * 6364136223846793005U + 1;                                                  \
      type value = (type)(source)(random ^ random >> 37);                                          \
      if (test)                                                                                    \
        sink = i;                                                                                  \
    }                                                                                              \
  }

#define BOTH(name, type, source, middle)                                                           \
  COMPARISON(name##_tossed, type, source, value < (middle))                                        \
  COMPARISON(name##_steady, type, source, value >= bound)

BOTH(int8, int8_t, int8_t, -1)
BOTH(uint8, uint8_t, uint8_t, 129)
BOTH(int32, int32_t, int32_t, 5000)
BOTH(uint32, uint32_t, uint32_t, 0x80000005U)
BOTH(int64, int64_t, int64_t, -5)
BOTH(uint64, uint64_t, uint64_t, 0x8000000000000005U)
BOTH(wide, __int128, int64_t, bound + INT64_MAX)
BOTH(real, double, int64_t, 0.5)

#define RUN(name, least) name##_tossed(least), name##_steady(least)

int main(void) {
  RUN(int8, INT8_MIN);
  RUN(uint8, 0);
  RUN(int32, INT32_MIN);
  RUN(uint32, 0);
  RUN(int64, INT64_MIN);
  RUN(uint64, 0);
  RUN(wide, INT64_MIN);
  RUN(real, -1e30);
}
