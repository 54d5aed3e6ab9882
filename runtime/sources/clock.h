/* From pi_time() to nanoseconds. */
#ifndef PAPIINSTR_RUNTIME_SOURCES_CLOCK_H
#define PAPIINSTR_RUNTIME_SOURCES_CLOCK_H

#include "runtime/base/machine.h"

struct pi_clock {
  uint64_t ns_scale; /* nanoseconds for each unit of pi_time(), times 2^64 */
  uint64_t hz;
  uint64_t start_time, start_wall_ns;
};

void pi_clock_start(void);
/* The timer's rate is measured over all the time since the start, which gives it to about 10 ns in
 * that time. This waits until that is long enough. */
struct pi_clock pi_clock_now(uint64_t shortest_baseline_ns);

enum {
  PI_QUICK_BASELINE_NS = 50000,
  PI_TIMESTAMP_BASELINE_NS = 1000000,
};

PI_INLINE uint64_t pi_scale_to_ns(uint64_t ns_scale, uint64_t time) {
  return (uint64_t)(((pi_unsigned_wide)time * ns_scale) >> 64);
}

PI_INLINE uint64_t pi_scale_from_ns(uint64_t ns_scale, uint64_t ns) {
  return (uint64_t)(((pi_unsigned_wide)ns << 64) / ns_scale);
}

/* Rounded to the nearest, for totals. */
uint64_t pi_clock_ns(const struct pi_clock *clock, pi_wide time);
uint64_t pi_clock_ticks(pi_wide time);

#endif
