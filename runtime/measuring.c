#include "runtime/measuring.h"

#include "runtime/message.h"
#include "runtime/options.h"
#include "runtime/probes/calibrate.h"
#include "runtime/probes/frames.h"
#include "runtime/trace/trace.h"

struct pi_measuring pi_measuring;
const pi_cost pi_no_cost;

static void report_problem(const char *line) {
  pi_warn("%s", line);
}

/* Calibration runs the real probes, so it needs a thread state, but not one whose calls count. */
static void with_scratch_thread(void (*calibrate)(unsigned), unsigned argument) {
  struct pi_thread *real = pi_self;
  struct pi_thread scratch = PI_EMPTY_THREAD;
  scratch.stack_limit = UINTPTR_MAX;
  scratch.busy = PI_BUSY_FOR_CERTAIN;
  /* A thread can run one PAPI event set only, and two groups may not fit in the PMU. */
  bool borrows = real->counters_open;
  pi_self = &scratch;
  if (borrows)
    scratch.counters = real->counters;
  else
    pi_counters_open(&scratch.counters);
  if (!pi_bucket_scale) {
    pi_measuring.shape = pi_options.ordered ? PI_SHAPE_ANY : scratch.counters.shape;
    pi_bucket_scale =
        pi_clock_now(pi_measuring.traces ? PI_TIMESTAMP_BASELINE_NS : PI_QUICK_BASELINE_NS)
            .ns_scale;
  }
  if (pi_start_scratch_measuring(&scratch)) {
    scratch.busy = 0;
    calibrate(argument);
    scratch.busy = PI_BUSY_FOR_CERTAIN;
  }
  if (borrows)
    real->counters = scratch.counters;
  else
    pi_counters_close(&scratch.counters);
  pi_self = real;
  if (scratch.trace)
    pi_trace_free(scratch.trace);
  pi_arena_release(&scratch.arena);
}

static void start_calls(void) {
  if (pi_measuring.width)
    return;
  pi_measuring.plan = pi_counters_plan(pi_options.events, pi_options.through_papi, report_problem);
  pi_measuring.width = 1 + pi_measuring.plan->term_count;
  pi_measuring.traces = pi_options.trace || pi_options.odp_directory;
  with_scratch_thread(pi_calibrate_calls, 0);
}

void pi_measuring_start(unsigned walked) {
  static unsigned calibrated = 1; /* bit 0: sites that are not walked */
  start_calls();
  for (unsigned missing; !pi_options.raw && (missing = walked & ~calibrated);) {
    unsigned profile = (unsigned)__builtin_ctz(missing);
    calibrated |= 1U << profile;
    with_scratch_thread(pi_calibrate_walks, profile);
  }
}

void pi_measuring_start_regions(void) {
  static bool calibrated;
  start_calls();
  if (!calibrated && !pi_options.raw)
    with_scratch_thread(pi_calibrate_regions, 0);
  calibrated = true;
}
