/* Readings of the clock and the counters, and what is taken off them.
 *
 * Every reading waits for the program's earlier instructions, and one that opens something also
 * holds back its later ones. Otherwise a processor runs a short function beside the probes, and
 * charges a cache miss to whoever comes next. */
#ifndef PAPIINSTR_RUNTIME_RECORD_READING_H
#define PAPIINSTR_RUNTIME_RECORD_READING_H

#include "runtime/base/options.h"
#include "runtime/record/thread.h"

/* Probes are compiled once for each mode and reader, so that each has only what its run needs. */
enum pi_mode {
  PI_PLAIN,
  PI_SAMPLED,
  PI_TRACED,
  PI_ANY_MODE, /* decided as it runs */
};

PI_INLINE bool pi_samples(enum pi_mode mode) {
  return mode == PI_SAMPLED || (mode == PI_ANY_MODE && pi_options.sample);
}

PI_INLINE bool pi_traces(enum pi_mode mode) {
  return mode == PI_TRACED || (mode == PI_ANY_MODE && pi_measuring.traces);
}

PI_INLINE bool pi_reads_clock(enum pi_reader reader) {
  return reader != PI_READER_ANY || !pi_measuring.timeless;
}

PI_INLINE unsigned pi_width(enum pi_reader reader) {
  unsigned width = reader == PI_READER_NONE ? 1 : reader == PI_READER_ANY ? pi_measuring.width : 2;
  if (width < 1 || width > PI_MAX_WIDTH)
    __builtin_unreachable();
  return width;
}

/* For each measure that probes read. With a constant reader this leaves no loop, and the values
 * stay in registers. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `i` is declared here */
#define PI_EACH_MEASURE(i, reader)                                                                 \
  _Pragma("GCC unroll 2") for (unsigned i = 0, width_ = pi_width(reader); i < width_; i++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Loads come before stores here and elsewhere, so that arm64 can do them in pairs. */
PI_INLINE void pi_charge(struct pi_thread *thread, enum pi_reader reader, const uint64_t *cost) {
  if (reader == PI_READER_RING) { /* probes cause no faults or switches */
    thread->overhead[0] += cost[0];
  } else if (reader == PI_READER_PMC) {
    uint64_t time = cost[0], count = cost[1];
    PI_LOAD_TOGETHER(time, count);
    time += thread->overhead[0];
    count += thread->overhead[1];
    thread->overhead[0] = time;
    thread->overhead[1] = count;
  } else {
    PI_EACH_MEASURE(i, reader) {
      thread->overhead[i] += cost[i];
    }
  }
}

enum pi_moment {
  PI_OPENING,
  PI_CLOSING,
  /* The probe began with pi_wait_for_earlier_work. Before the fence its checks would run beside the
   * function, and yet be subtracted whole. */
  PI_CLOSING_AFTER_FENCE,
  PI_CLOSING_AFTER_CLOCK, /* and it has read the clock too */
};

/* A closing probe reads a slow clock right after its fence, before it claims the thread, which is a
 * store. It then goes on at PI_CLOSING_EARLY, with `time` as the first of its readings. */
struct pi_early_reading {
  uint64_t overhead, time;
};

#define PI_CLOSING_EARLY (PI_CLOCK_IS_SLOW ? PI_CLOSING_AFTER_CLOCK : PI_CLOSING_AFTER_FENCE)

PI_INLINE struct pi_early_reading pi_read_early(const struct pi_thread *thread,
                                                enum pi_reader reader) {
  uint64_t overhead = thread->overhead[0];
  return (struct pi_early_reading){overhead,
                                   PI_CLOCK_IS_SLOW && pi_reads_clock(reader) ? pi_time() : 0};
}

/* Once the thread is claimed: not zero if a signal handler has made calls since that reading, which
 * their overhead or the frame's token shows. */
PI_INLINE uint64_t pi_is_stale(const struct pi_thread *thread, struct pi_early_reading early,
                               uint64_t unexpected_token_bits) {
  return PI_CLOCK_IS_SLOW ? (thread->overhead[0] ^ early.overhead) | unexpected_token_bits : 0;
}

/* The clock is read nearest to the measured code: last when opening, first when closing. False if
 * the reading needs a call; pi_read then does the job. */
PI_INLINE bool pi_try_reading(struct pi_thread *thread, enum pi_reader reader,
                              enum pi_moment moment, uint64_t *now) {
  bool opening = moment == PI_OPENING;
  if (!pi_reads_clock(reader)) {
    now[0] = 0;
    if (pi_width(reader) > 1)
      pi_counters_read(&thread->counters, reader, now + 1);
    return true;
  }
  if (moment == PI_OPENING || moment == PI_CLOSING)
    pi_wait_for_earlier_work();
  if (moment == PI_CLOSING || moment == PI_CLOSING_AFTER_FENCE)
    now[0] = pi_time();
  if (reader == PI_READER_PMC &&
      PI_UNLIKELY(!pi_try_mapped_pmc(thread->counters.mapped->page, PI_USUAL_PMC_SHIFT, now + 1)))
    return false;
  if (reader != PI_READER_PMC && pi_width(reader) > 1)
    pi_counters_read(&thread->counters, reader, now + 1);
  if (opening)
    now[0] = pi_time();
  return !PI_UNLIKELY(pi_may_have_waited(&thread->off_cpu, now[0]));
}

/* Gives the waits since the last reading to the open calls, and reads the clock again, so that time
 * and waits fall on the same side of the reading. */
void pi_settle_waits(struct pi_thread *thread, uint64_t *now);
/* Adds waits to a frame: its own, or those of a callee that closes. */
void pi_add_waits(struct pi_frame *frame, const uint64_t *waits, bool own);

/* Makes readings what they would be had the runtime cost nothing, `cost` included. Returns the real
 * time. */
PI_INLINE uint64_t pi_discount(struct pi_thread *thread, enum pi_reader reader, enum pi_mode mode,
                               const uint64_t *cost, uint64_t *now) {
  uint64_t real_time = now[0];
  if (pi_samples(mode)) {
    PI_EACH_MEASURE(i, reader) {
      thread->overhead[i] += thread->skipped * pi_measuring.costs.skipped[i];
    }
    thread->skipped = 0;
  }
  pi_charge(thread, reader, cost);
  PI_EACH_MEASURE(i, reader) {
    now[i] -= thread->overhead[i];
  }
  return real_time;
}

/* A whole reading, by any reader but PI_READER_PMC. Returns the real time. */
PI_INLINE uint64_t pi_read(struct pi_thread *thread, enum pi_reader reader, enum pi_mode mode,
                           enum pi_moment moment, const uint64_t *cost, uint64_t *now) {
  if (!pi_try_reading(thread, reader, moment, now))
    pi_settle_waits(thread, now);
  return pi_discount(thread, reader, mode, cost, now);
}

/* A reading from any thread, while the owner is in no probe, and the waits that are not settled
 * yet. It changes no figure. Returns a bit for each term that it could read. */
uint32_t pi_peek(struct pi_thread *thread, uint64_t *now, uint64_t *waits);

/* What the runtime has cost the thread in one measure. */
PI_INLINE uint64_t pi_whole_overhead(const struct pi_thread *thread, unsigned measure) {
  return thread->overhead[measure] + thread->skipped * pi_measuring.costs.skipped[measure];
}

/* What happens between these is overhead: it is charged to no function, page faults and waits
 * included. They nest, and keep errno. The thread is claimed. */
struct pi_overhead {
  uint64_t readings[PI_MAX_MEASURES]; /* as pi_read gives them; the rest is for `stopped_at` */
  int error_number;
};
void pi_overhead_begin(struct pi_thread *thread, struct pi_overhead *overhead);
void pi_overhead_end(struct pi_thread *thread, const struct pi_overhead *overhead);

/* pi_durations_add, as overhead if it takes memory. */
void pi_add_any_duration(struct pi_thread *thread, struct pi_durations *durations,
                         uint64_t duration, uint64_t weight);

#endif
