#include "runtime/sources/clock.h"

#include <time.h>

enum {
  NS_PER_SECOND = 1000000000,
  READING_TRIES = 4,
};

struct reading {
  uint64_t time, ns;
};

static struct reading start, wall_start;

/* Takes the tightest of a few tries, in case one is interrupted. */
static struct reading read_beside(clockid_t id) {
  struct reading best = {0};
  uint64_t best_spread = UINT64_MAX;
  for (int i = 0; i < READING_TRIES; i++) {
    struct timespec now;
    uint64_t before = pi_time();
    clock_gettime(id, &now);
    uint64_t spread = pi_time() - before;
    if (spread < best_spread) {
      best_spread = spread;
      best.time = before + spread / 2;
      best.ns = (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
    }
  }
  return best;
}

void pi_clock_start(void) {
  wall_start = read_beside(CLOCK_REALTIME);
  start = read_beside(CLOCK_MONOTONIC);
}

static uint64_t timer_hz(uint64_t shortest_baseline_ns) {
#if defined(__aarch64__)
  (void)shortest_baseline_ns;
  uint64_t hz;
  __asm__ volatile("mrs %0, cntfrq_el0" : "=r"(hz));
  return hz;
#else
  struct reading now;
  do
    now = read_beside(CLOCK_MONOTONIC);
  while (now.ns - start.ns < shortest_baseline_ns);
  pi_unsigned_wide rate =
      (pi_unsigned_wide)(now.time - start.time) * NS_PER_SECOND / (now.ns - start.ns);
  return (uint64_t)(rate >> PI_TICK_FRACTION_BITS);
#endif
}

struct pi_clock pi_clock_now(uint64_t shortest_baseline_ns) {
  uint64_t hz = timer_hz(shortest_baseline_ns);
  return (struct pi_clock){
      .ns_scale =
          (uint64_t)(((pi_unsigned_wide)NS_PER_SECOND << (64 - PI_TICK_FRACTION_BITS)) / hz),
      .hz = hz,
      .start_time = wall_start.time,
      .start_wall_ns = wall_start.ns,
  };
}

uint64_t pi_clock_ns(const struct pi_clock *clock, pi_wide time) {
  if (time <= 0)
    return 0;
  pi_unsigned_wide half = (pi_unsigned_wide)1 << 63;
  return (uint64_t)(time >> 64) * clock->ns_scale +
         (uint64_t)(((pi_unsigned_wide)(uint64_t)time * clock->ns_scale + half) >> 64);
}

uint64_t pi_clock_ticks(pi_wide time) {
  pi_wide half = 1 << (PI_TICK_FRACTION_BITS - 1);
  return time <= 0 ? 0 : (uint64_t)((time + half) >> PI_TICK_FRACTION_BITS);
}
