#include "runtime/record/start.h"

#include "runtime/base/lock.h"
#include "runtime/base/message.h"
#include "runtime/record/claim.h"
#include "runtime/record/hooks.h"
#include "runtime/record/trace.h"

/* Calibration runs the real probes, so it needs a thread state, but not one whose calls count. */
struct scratch {
  struct pi_thread thread, *real;
};

static void choose_measures(void) {
  if (pi_timer_varies())
    pi_warn("this CPU's time-stamp counter follows its clock rate or stops when it idles, so times "
            "may be wrong; `papiinstr selftest` shows by how much");
  pi_measuring.plan = pi_choose_events();
  pi_measuring.width = 1 + pi_measuring.plan->term_count;
  pi_measuring.traces = pi_trace_sink.start != NULL;
  pi_measuring.timeless = pi_measuring.plan->simulated && !pi_measuring.traces;
  pi_bucket_scale =
      pi_clock_now(pi_measuring.traces ? PI_TIMESTAMP_BASELINE_NS : PI_QUICK_BASELINE_NS).ns_scale;
  pi_measuring.trace_above = pi_options.trace_above_ns
                                 ? pi_scale_from_ns(pi_bucket_scale, pi_options.trace_above_ns)
                                 : UINT64_MAX;
}

/* A thread can run one PAPI event set only, and two groups may not fit in the PMU. So the scratch
 * state borrows the real one's counters, if that has any. False if memory ran out. */
static bool begin_scratch(struct scratch *scratch, bool is_first) {
  PI_CHECK(pi_holds_lock());
  struct pi_thread *thread = &scratch->thread;
  *scratch = (struct scratch){
      .thread = {.busy = PI_BUSY_FOR_CERTAIN, .calibrates = true, .stack_limit = UINTPTR_MAX},
      .real = pi_self};
  pi_thread_empty(thread);
  pi_self = thread;
  if (scratch->real->sources_open)
    thread->counters = scratch->real->counters;
  else
    pi_counters_open(&thread->counters);
  pi_off_cpu_open(&thread->off_cpu, pi_bucket_scale);
  if (is_first)
    pi_measuring.reader = thread->counters.reader;
  bool started = pi_start_measuring(thread, false);
  pi_release(thread);
  return started;
}

static void end_scratch(struct scratch *scratch) {
  struct pi_thread *thread = &scratch->thread;
  thread->busy = PI_BUSY_FOR_CERTAIN;
  if (scratch->real->sources_open)
    scratch->real->counters = thread->counters;
  else
    pi_counters_close(&thread->counters);
  pi_off_cpu_close(&thread->off_cpu);
  pi_self = scratch->real;
  if (thread->trace)
    pi_trace_free(thread->trace);
  pi_arena_release(&thread->arena);
}

static void start_calls(void) {
  if (pi_measuring.width)
    return;
  choose_measures();
  struct scratch scratch;
  bool can_calibrate = begin_scratch(&scratch, true);
  pi_choose_probes();
  if (can_calibrate)
    pi_calibrate_calls();
  end_scratch(&scratch);
}

void pi_start_functions(const struct pi_unit_record *unit) {
  static unsigned calibrated = 1; /* bit 0: sites with no timed pieces */
  static bool values_calibrated;
  pi_measuring.starting = true;
  start_calls();
  if (unit->valued && !pi_options.raw && pi_first_time(&values_calibrated)) {
    struct scratch scratch;
    if (begin_scratch(&scratch, false))
      pi_calibrate_values();
    end_scratch(&scratch);
  }
  for (unsigned missing; !pi_options.raw && (missing = unit->timed_pieces & ~calibrated);) {
    unsigned profile = (unsigned)__builtin_ctz(missing);
    calibrated |= 1U << profile;
    struct scratch scratch;
    if (begin_scratch(&scratch, false))
      pi_calibrate_graphs(profile);
    end_scratch(&scratch);
  }
  pi_measuring.starting = false;
}

void pi_start_regions(pi_region_function *begin, pi_region_function *end) {
  static bool calibrated;
  if (calibrated)
    return;
  calibrated = pi_measuring.starting = true;
  start_calls();
  if (!pi_options.raw) {
    struct scratch scratch;
    if (begin_scratch(&scratch, false))
      pi_calibrate_regions(begin, end);
    end_scratch(&scratch);
  }
  pi_measuring.starting = false;
}
