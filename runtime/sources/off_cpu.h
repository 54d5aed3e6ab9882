/* The time in which a thread was not running.
 *
 * The kernel adds a record with a time stamp to a ring whenever it switches the thread out or in,
 * so one load tells a probe whether there is anything to look at. Where perf_event is refused, the
 * thread's CPU clock is asked instead, and only after a long gap between two readings. */
#ifndef PAPIINSTR_RUNTIME_SOURCES_OFF_CPU_H
#define PAPIINSTR_RUNTIME_SOURCES_OFF_CPU_H

#include "runtime/sources/clock.h"

#include <linux/perf_event.h>
#include <stdbool.h>
#include <sys/types.h>

/* Both are in nanoseconds. */
enum pi_wait {
  PI_OFF_CPU,
  PI_PREEMPTED, /* the part of it in which the thread was ready to run */
  PI_WAITS
};

struct pi_off_cpu {
  const volatile uint64_t *head; /* the ring's; without one, a word that never equals `seen` */
  uint64_t seen;
  const volatile struct perf_event_mmap_page *ring;
  uint64_t last_reading, long_gap; /* without a ring; in the unit of pi_time() */
  /* When waits were last taken: the monotonic clock, and the thread's time on the CPU. */
  uint64_t wall_ns, running_ns;
  /* The rest is for a thread without a ring. */
  uint64_t blocks; /* its voluntary switches until then */
  uint64_t ns_scale;
  unsigned watchful_askings; /* left before `long_gap` grows again */
  clockid_t cpu_clock;
};

/* For the calling thread. It cannot fail. */
void pi_off_cpu_open(struct pi_off_cpu *source, uint64_t ns_scale);
void pi_off_cpu_close(struct pi_off_cpu *source);
/* In a forked child, which lacks the ring: lets a probe that was interrupted finish. */
void pi_off_cpu_abandon(const struct pi_off_cpu *source);

/* Whether the owner may have waited between the last reading of the clock and this one. */
PI_INLINE bool pi_may_have_waited(struct pi_off_cpu *source, uint64_t now) {
  const volatile uint64_t *head = source->head;
  uint64_t seen = source->seen;
  PI_LOAD_TOGETHER(head, seen);
  if (!PI_UNLIKELY(*head != seen))
    return false;
  if (source->ring || now - source->last_reading > source->long_gap)
    return true;
  source->last_reading = now;
  return false;
}

/* Gives the owner's waits since it last took them. It keeps errno. */
void pi_off_cpu_take(struct pi_off_cpu *source, uint64_t *waits);
/* The same from any thread, with a wait that is still going on, and without taking them. */
void pi_off_cpu_peek(const struct pi_off_cpu *source, uint64_t *waits);

#endif
