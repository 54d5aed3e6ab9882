#include "runtime/record/reading.h"

#include <errno.h>

enum {
  MOST_SETTLINGS = 4,         /* under a tracer, every system call is a switch */
  LONGEST_SETTLING_NS = 2000, /* any longer, and it has a wait in it, which is accounted for */
};

/* A call that sampling skips has no figures, so the nearest one that is measured takes them. */
void pi_add_waits(struct pi_frame *frame, const uint64_t *waits, bool own) {
  while (frame->depth && !frame->weight)
    frame = frame->caller;
  if (!frame->depth || !waits[PI_OFF_CPU])
    return;
  frame->token.inert |= PI_TOKEN_SPECIAL;
  for (enum pi_wait wait = 0; wait < PI_WAITS; wait++) {
    frame->waits[wait] += waits[wait];
    for (enum pi_piece_kind kind = 0; pi_times_pieces(frame) && kind < PI_PIECE_KINDS; kind++) {
      if (!(frame->graph->pieces & pi_piece_profile(kind)))
        continue;
      frame->graph->waits[kind][wait].inclusive += waits[wait];
      frame->graph->waits[kind][wait].self += own ? waits[wait] : 0;
    }
  }
}

static void take_waits(struct pi_thread *thread, uint64_t *waits) {
  pi_off_cpu_take(&thread->off_cpu, waits);
  thread->wait_ns += waits[PI_OFF_CPU];
}

PI_COLD void pi_settle_waits(struct pi_thread *thread, uint64_t *now) {
  uint64_t began = now[0], after[PI_MAX_WIDTH];
  for (unsigned tries = 0; tries < MOST_SETTLINGS; tries++) {
    uint64_t waits[PI_WAITS];
    take_waits(thread, waits);
    pi_add_waits(thread->top, waits, true);
    now[0] = pi_time();
    if (!pi_may_have_waited(&thread->off_cpu, now[0]))
      break;
  }
  if (pi_scale_to_ns(pi_bucket_scale, now[0] - began) < LONGEST_SETTLING_NS)
    thread->overhead[0] += now[0] - began;
  /* What takes a system call to read would cost more to read again than this adds to it. */
  if (pi_measuring.width == 1 || thread->counters.unmapped & ~thread->counters.by_hybrid_pages)
    return;
  pi_counters_read(&thread->counters, PI_READER_ANY, after + 1);
  for (unsigned i = 1; i < pi_measuring.width; i++) {
    thread->overhead[i] += after[i] - now[i];
    now[i] = after[i];
  }
}

uint32_t pi_peek(struct pi_thread *thread, uint64_t *now, uint64_t *waits) {
  uint32_t counting = pi_counters_peek(&thread->counters, now + 1);
  pi_off_cpu_peek(&thread->off_cpu, waits);
  now[0] = pi_time();
  for (unsigned i = 0; i < pi_measuring.width; i++)
    now[i] -= pi_whole_overhead(thread, i);
  return counting;
}

void pi_overhead_begin(struct pi_thread *thread, struct pi_overhead *overhead) {
  PI_CHECK((thread->busy && thread == pi_self) || pi_is_abandoned(thread));
  pi_read(thread, PI_READER_ANY, PI_ANY_MODE, PI_CLOSING, pi_no_cost, overhead->readings);
  overhead->error_number = errno;
}

void pi_overhead_end(struct pi_thread *thread, const struct pi_overhead *overhead) {
  errno = overhead->error_number;
  uint64_t now[PI_MAX_WIDTH], waits[PI_WAITS];
  bool waited = !pi_try_reading(thread, PI_READER_ANY, PI_OPENING, now);
  for (unsigned tries = 0; waited && tries < MOST_SETTLINGS; tries++) {
    take_waits(thread, waits);
    thread->overhead_wait_ns += waits[PI_OFF_CPU];
    waited = !pi_try_reading(thread, PI_READER_ANY, PI_OPENING, now);
  }
  thread->skipped = 0;
  for (unsigned i = 0; i < pi_measuring.width; i++)
    thread->overhead[i] = now[i] - overhead->readings[i] + pi_measuring.costs.overhead[i];
}

void pi_add_any_duration(struct pi_thread *thread, struct pi_durations *durations,
                         uint64_t duration, uint64_t weight) {
  bool allocates = !pi_durations_have_bucket(durations, pi_bucket_of(pi_bucket_scale, duration));
  struct pi_overhead overhead;
  if (allocates)
    pi_overhead_begin(thread, &overhead);
  pi_durations_add(durations, &thread->arena, duration, weight);
  if (allocates)
    pi_overhead_end(thread, &overhead);
}
