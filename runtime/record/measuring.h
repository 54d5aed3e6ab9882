/* What is measured, and what measuring costs. Set up once the first site needs it, so a count-only
 * program loads no PAPI and is not calibrated. */
#ifndef PAPIINSTR_RUNTIME_RECORD_MEASURING_H
#define PAPIINSTR_RUNTIME_RECORD_MEASURING_H

#include "runtime/base/identity.h"
#include "runtime/sources/counters.h"
#include "runtime/record/figures.h"

typedef uint64_t pi_cost[PI_MAX_WIDTH];

/* What a pair of probes adds to the call that it measures, and to the caller besides. */
struct pi_pair_cost {
  pi_cost inner, outer;
};

struct pi_graph_cost {
  struct pi_pair_cost pair;
  /* The parts of start_node and end_path before and after their reading. */
  pi_cost before[PI_PIECE_KINDS], after[PI_PIECE_KINDS];
};

struct pi_costs {
  struct pi_pair_cost call, region;
  struct pi_pair_cost valued[2]; /* with items alone, and with a value */
  pi_cost skipped;               /* a call that sampling leaves unmeasured */
  pi_cost overhead; /* what pi_overhead_begin and pi_overhead_end cannot see of themselves */
  struct pi_graph_cost graphs[(PI_PROFILE_NODE | PI_PROFILE_PATH) / PI_PROFILE_NODE + 1];
};

struct pi_measuring {
  unsigned width; /* 0 until measuring starts */
  enum pi_reader reader;
  bool traces;
  uint64_t trace_above; /* PAPIINSTR_TRACE_ABOVE in the unit of pi_time(), or UINT64_MAX */
  bool timeless;        /* simulated, and with no trace: nothing that is written needs the clock */
  bool starting;        /* a child that inherits this finds PAPI and the costs half set up */
  const struct pi_event_plan *plan;
  struct pi_costs costs;         /* what is subtracted; only `overhead` under PAPIINSTR_RAW */
  struct pi_pair_cost call_cost; /* as calibrated, whether subtracted or not */
};

PI_SHARED struct pi_measuring pi_measuring;
PI_SHARED const pi_cost pi_no_cost;

PI_INLINE struct pi_graph_cost *pi_graph_cost(unsigned timed_pieces) {
  return &pi_measuring.costs.graphs[timed_pieces / PI_PROFILE_NODE];
}

PI_INLINE bool pi_traces_slow_calls(void) {
  return pi_measuring.trace_above != UINT64_MAX;
}

PI_INLINE bool pi_traces_every_call(void) {
  return pi_measuring.traces && !pi_traces_slow_calls();
}

/* Those that probes read, and the waits after them. */
PI_INLINE unsigned pi_measure_count(void) {
  return pi_measuring.width ? pi_measuring.width + PI_WAITS : 0;
}

PI_INLINE unsigned pi_wait_measure(enum pi_wait wait) {
  return pi_measuring.width + wait;
}

PI_INLINE size_t pi_callpath_size(void) {
  const struct pi_callpath *callpath = NULL;
  return sizeof *callpath + (pi_measure_count() + 1) / 2 * sizeof *callpath->totals;
}

PI_INLINE uint64_t *pi_carried(const struct pi_frame *frame) {
  return (uint64_t *)frame->start + pi_measuring.width;
}

#endif
