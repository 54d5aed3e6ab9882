/* One thread's caches, TLB and branch predictor.
 *
 * Simulated code calls in from between any two instructions, with only the general registers saved.
 * So this folder is compiled to use no others, and what those calls reach uses no library function
 * and no system call: all memory is reserved beforehand. */
#ifndef PAPIINSTR_RUNTIME_SIMULATION_MODEL_H
#define PAPIINSTR_RUNTIME_SIMULATION_MODEL_H

#include "common/events/plan.h"
#include "runtime/simulation/cache.h"
#include "runtime/simulation/causes.h"
#include "runtime/simulation/geometry.h"
#include "runtime/simulation/places.h"
#include "runtime/simulation/unseen.h"

enum pi_cause {
  PI_ANY_CAUSE,
  PI_FIRST_TOUCH,
  PI_CAPACITY,
  PI_CONFLICT,
  PI_CAUSES
};

enum pi_simulated {
  PI_MISSES, /* plus the level times PI_CAUSES, plus the cause */
  PI_MISPREDICTIONS = PI_MISSES + PI_LEVELS * PI_CAUSES,
  /* These have no figures for lines. */
  PI_LOADS,
  PI_STORES,
  PI_BRANCHES,
  PI_SIMULATED_COUNT
};

PI_INLINE enum pi_simulated pi_misses(enum pi_level level, enum pi_cause cause) {
  return (enum pi_simulated)(PI_MISSES + level * PI_CAUSES + cause);
}

/* What the events of this run need. It is fixed before the first model is made. */
struct pi_model_needs {
  struct pi_geometry geometry;
  unsigned line_bits;
  unsigned cache_levels;
  bool causes[PI_LEVELS], any_causes, tlb, runs, predictor;
  bool filters; /* false where an access to the most recent line can change a figure */
  /* Lines have a column of figures for each counter that is wanted. The last is for the rest. */
  unsigned char column_of[PI_SIMULATED_COUNT];
  unsigned columns;
};

PI_SHARED struct pi_model_needs pi_model_needs;

enum {
  PI_PREDICTOR_BITS = 16,
  PI_HISTORY_BITS = 12,
};

struct pi_model {
  uint64_t filter[PI_FILTER_SIZE / sizeof(uint64_t)];
  uint64_t counts[PI_SIMULATED_COUNT];
  uintptr_t inside; /* while the model is at work, an address on its stack */
  uint64_t until_update;
  struct pi_cache caches[PI_LEVELS];
  /* For each set of L1 and of the TLB, a bit for each entry of the filter that depends on it. */
  uint64_t *l1_entries, *tlb_entries;
  uint32_t tlb_set_of_entry[PI_FILTER_ENTRIES];
  struct pi_full_cache full[PI_LEVELS];
  struct pi_seen_lines *seen;
  const struct pi_run *branch; /* the run that ended last, if it did so in a branch */
  uint64_t history;
  unsigned char *predictor;
  /* These outlive a thread, and a child does not inherit them. */
  struct pi_model_results {
    struct pi_unseen unseen;
    uint64_t lines[]; /* by the place's number, then by column */
  } * results;
};

/* The calling thread's; null until it has one. Its address is that of its filter. */
PI_SHARED _Thread_local struct pi_model *pi_model;

/* For struct pi_simulation. */
PI_SHARED void pi_access_entry(void);
PI_SHARED void pi_run_entry(void);

/* False if a signal handler has interrupted the model, whose work is then left out. */
PI_INLINE bool pi_model_enter(struct pi_model *model) {
  uintptr_t here = (uintptr_t)__builtin_dwarf_cfa();
  if (PI_UNLIKELY(!model || (model->inside && here < model->inside)))
    return false;
  model->inside = here;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  return true;
}

PI_INLINE void pi_model_leave(struct pi_model *model) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  model->inside = 0;
}

/* Between those two. */
void pi_model_touch(struct pi_model *model, struct pi_code_place *place, uintptr_t address,
                    uint64_t size);
void pi_model_clear_filter(struct pi_model *model);

#endif
