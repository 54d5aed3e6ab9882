/* What differs between processors, and the compiler hints that the probes depend on. */
#ifndef PAPIINSTR_RUNTIME_BASE_MACHINE_H
#define PAPIINSTR_RUNTIME_BASE_MACHINE_H

#include <stdint.h>

#define PI_INLINE static inline __attribute__((always_inline))
#define PI_COLD __attribute__((cold, noinline))
#define PI_EXPORT __attribute__((visibility("default")))
#define PI_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
/* Declares data of the runtime's own, which code can then reach without the GOT. */
#define PI_SHARED extern __attribute__((visibility("hidden")))

/* Hides from GCC how a value came about, where it would use that knowledge to make longer code. */
PI_INLINE uint64_t pi_opaque(uint64_t value) {
  __asm__("" : "+r"(value));
  return value;
}

/* Makes GCC load two neighbouring words before it uses either, which on arm64 is one instruction.
 */
#if defined(__aarch64__)
#define PI_LOAD_TOGETHER(one, other) __asm__("" : "+r"(one), "+r"(other))
#else
#define PI_LOAD_TOGETHER(one, other) (void)0
#endif

/* The runtime does no floating-point arithmetic, so that the program's flags stay as they are.
 * These hold sums and products that outgrow 64 bits. */
__extension__ typedef __int128 pi_wide;
__extension__ typedef unsigned __int128 pi_unsigned_wide;

/* Time is kept in ticks with PI_TICK_FRACTION_BITS bits below the point, because what a probe
 * costs is not a whole number of ticks. 63 bits of that last for years. */
#if defined(__x86_64__)

enum {
  PI_TICK_FRACTION_BITS = 4,
  /* rdtsc takes some 35 cycles, in which other work is free, but it waits for the addresses of
   * earlier stores. A few more instructions that make use of this save time. */
  PI_CLOCK_IS_SLOW = 1,
};

PI_INLINE uint64_t pi_ticks(void) {
  uint64_t low, high;
  __asm__ volatile("rdtsc" : "=a"(low), "=d"(high)::"memory");
  return high << 32 | low;
}

/* What comes before, loads included, is done before anything after it starts. With rdtsc this costs
 * no more than rdtscp, which some hypervisors hide. */
PI_INLINE void pi_wait_for_earlier_work(void) {
  __asm__ volatile("lfence" ::: "memory");
}

/* Nothing after it starts before the reading that precedes it is taken. */
PI_INLINE void pi_hold_back_later_work(void) {
  pi_wait_for_earlier_work();
}

struct pi_float_state {
  uint32_t x87[7];
  uint32_t sse;
};

/* fnstenv also masks all exceptions, and the same is done for SSE: libraries that we call must
 * not trip the program's traps. */
static inline void pi_float_state_hold(struct pi_float_state *state) {
  static const uint32_t all_masked = 0x1f80;
  __asm__ volatile("fnstenv %0; stmxcsr %1; ldmxcsr %2"
                   : "=m"(state->x87), "=m"(state->sse)
                   : "m"(all_masked));
}

static inline void pi_float_state_restore(const struct pi_float_state *state) {
  __asm__ volatile("fldenv %0; ldmxcsr %1" ::"m"(state->x87), "m"(state->sse));
}

#elif defined(__aarch64__)

enum {
  PI_TICK_FRACTION_BITS = 8, /* a tick can be as long as 40 ns */
  PI_CLOCK_IS_SLOW = 0,
};

PI_INLINE uint64_t pi_ticks(void) {
  uint64_t ticks;
  __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks)::"memory");
  return ticks;
}

PI_INLINE void pi_wait_for_earlier_work(void) {
  __asm__ volatile("dsb nshld; isb" ::: "memory");
}

PI_INLINE void pi_hold_back_later_work(void) {
  __asm__ volatile("isb" ::: "memory");
}

struct pi_float_state {
  uint64_t control, status;
};

static inline void pi_float_state_hold(struct pi_float_state *state) {
  __asm__ volatile("mrs %0, fpcr; mrs %1, fpsr; msr fpcr, xzr"
                   : "=r"(state->control), "=r"(state->status));
}

static inline void pi_float_state_restore(const struct pi_float_state *state) {
  __asm__ volatile("msr fpcr, %0; msr fpsr, %1" ::"r"(state->control), "r"(state->status));
}

#else
#error "papiinstr's runtime supports x86-64 and arm64"
#endif

/* The time, in the unit that all of the runtime uses. Only differences mean anything. */
PI_INLINE uint64_t pi_time(void) {
#if defined(__x86_64__) /* the two halves are shifted side by side */
  uint64_t low, high;
  __asm__ volatile("rdtsc" : "=a"(low), "=d"(high)::"memory");
  return (high << (32 + PI_TICK_FRACTION_BITS)) + pi_opaque(low << PI_TICK_FRACTION_BITS);
#else
  return pi_ticks() << PI_TICK_FRACTION_BITS;
#endif
}

#endif
