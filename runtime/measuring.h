/* What is measured, and what measuring costs. Set up once the first site needs it, so a count-only
 * program loads no PAPI and is not calibrated. */
#ifndef PAPIINSTR_RUNTIME_MEASURING_H
#define PAPIINSTR_RUNTIME_MEASURING_H

#include "runtime/counters/counters.h"
#include "runtime/records.h"

typedef uint64_t pi_cost[PI_MAX_WIDTH];

/* What a pair of probes adds to the call that it measures, and to the caller besides. */
struct pi_pair_cost {
  pi_cost inner, outer;
};

struct pi_walk_cost {
  struct pi_pair_cost pair;
  /* The parts of start_node and end_path before and after their reading. */
  pi_cost before[PI_STRETCHES], after[PI_STRETCHES];
};

struct pi_costs {
  struct pi_pair_cost call, region;
  pi_cost skipped; /* a call that sampling leaves unmeasured */
  pi_cost pause;   /* what pi_pause and pi_resume cannot see of themselves */
  struct pi_walk_cost walks[(PI_PROFILE_NODE | PI_PROFILE_PATH) / PI_PROFILE_NODE + 1];
};

struct pi_measuring {
  unsigned width; /* 0 until measuring starts */
  enum pi_shape shape;
  bool traces;
  const struct pi_event_plan *plan;
  struct pi_costs costs;         /* what the probes subtract: zero under PAPIINSTR_RAW */
  struct pi_pair_cost call_cost; /* as calibrated, whether subtracted or not */
};

PI_SHARED struct pi_measuring pi_measuring;
PI_SHARED const pi_cost pi_no_cost;

PI_INLINE struct pi_walk_cost *pi_walk_cost(unsigned walked) {
  return &pi_measuring.costs.walks[walked / PI_PROFILE_NODE];
}

/* Both need the lock, and do only what has not been done. `walked` is as in pi_unit_record. */
void pi_measuring_start(unsigned walked);
void pi_measuring_start_regions(void);

#endif
