/* One thread's caches, TLB and branch predictor.
 *
 * Simulated code calls in from between any two instructions, with only the general registers saved.
 * So this folder is compiled to use no others, and what those calls reach uses no library function
 * and no system call: all memory is reserved beforehand. */
#ifndef PAPIINSTR_RUNTIME_SIMULATION_MODEL_H
#define PAPIINSTR_RUNTIME_SIMULATION_MODEL_H

#include "common/events/plan.h"
#include "runtime/base/identity.h"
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

struct pi_model;

/* What the events of this run need. It is fixed before the first model is made. */
struct pi_model_needs {
  struct pi_geometry geometry;
  unsigned line_bits;
  uint64_t step; /* a line or a granule, whichever is smaller */
  unsigned cache_levels;
  bool causes[PI_LEVELS], any_causes, tlb, predictor;
  bool branches;
  /* Where loads or stores are counted, every access has to reach the model. This is then a bit that
   * is flipped in the filter's granules, so that the inline test finds none. Else it is 0. */
  uint64_t disguise;
  bool filters; /* false where the time of its last use is too little to know of a granule */
  /* Lines have a column of figures for each counter that is wanted. The last is for the rest. */
  unsigned char column_of[PI_SIMULATED_COUNT];
  unsigned columns;
  /* For a step that the filter does not have. */
  void (*use)(struct pi_model *model, struct pi_code_place *place, uintptr_t address, uint64_t now);
};

PI_SHARED struct pi_model_needs pi_model_needs;

enum {
  PI_PREDICTOR_BITS = 16,
  PI_HISTORY_BITS = 12,
  PI_MOST_REFUSED = 1 << 16,
};

/* A granule has an entry in the filter only while its line is in L1 and its page in the TLB. When
 * those were last used then shows in the entry. */
struct pi_l1_way {
  uint64_t line;
  struct pi_filter_entry *entry; /* of one of its granules, or else its spare one */
};

struct pi_page_entries {
  uintptr_t start;
  uint64_t granules; /* a bit for each that has an entry */
};

/* The numbers of the ways that depend on an entry. */
struct pi_entry_owners {
  uint32_t line, page;
};

struct pi_model {
  struct pi_filter filter;
  struct pi_entry_owners owners[PI_FILTER_ENTRIES];
  uint64_t counts[PI_SIMULATED_COUNT];
  uintptr_t inside; /* while the model is at work, an address on its stack */
  uint64_t refused; /* accesses since then, from higher up */
  uint64_t misses;  /* in L1 */
  struct pi_l1_way *l1;
  struct pi_filter_entry *spare_entries; /* way by way, as `l1` */
  struct pi_cache caches[PI_LEVELS];     /* L1 has only its shape here */
  struct pi_page_entries *pages;         /* way by way, as the TLB */
  struct pi_full_cache full[PI_LEVELS];
  struct pi_seen_lines *seen;
  struct pi_allocator *allocator;
  uint64_t string_length; /* between the two reports of a change to a std::string */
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

/* False if a signal handler has interrupted the model, whose work is then left out.
 *
 * A caller that is higher up than that work comes after a jump out of the handler, or is the
 * handler on a stack of its own. It is taken for the latter, unless it `has_landed` at a setjmp or
 * the accesses go on for too long. */
PI_INLINE bool pi_model_enter(struct pi_model *model, bool has_landed) {
  uintptr_t here = (uintptr_t)__builtin_dwarf_cfa();
  if (PI_UNLIKELY(!model ||
                  (model->inside &&
                   (here < model->inside || (!has_landed && model->refused++ < PI_MOST_REFUSED)))))
    return false;
  model->refused = 0;
  model->inside = here;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  return true;
}

PI_INLINE void pi_model_leave(struct pi_model *model) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  model->inside = 0;
}

/* In a pause the model goes on, so that it is as warm afterwards as the program is. */
PI_INLINE void pi_model_count(struct pi_model *model, struct pi_code_place *place,
                              enum pi_simulated counter) {
  model->counts[counter]++;
  model->results->lines[(uint64_t)pi_place_number(place) * pi_model_needs.columns +
                        pi_model_needs.column_of[counter]] += !pi_is_paused();
}

PI_INLINE struct pi_filter_entry *pi_entry_of(struct pi_model *model, uintptr_t address) {
  return &model->filter.entries[address / PI_GRANULE % PI_FILTER_ENTRIES];
}

/* Between pi_model_enter and pi_model_leave. The size is not 0. */
PI_INLINE void pi_model_touch(struct pi_model *model, struct pi_code_place *place,
                              uintptr_t address, uint64_t size) {
  uint64_t step = pi_model_needs.step;
  for (uintptr_t at = address & -step, last = (address + size - 1) & -step;; at += step) {
    struct pi_filter_entry *entry = pi_entry_of(model, at);
    uint64_t now = model->filter.clock;
    model->filter.clock = now + PI_TICK;
    if (entry->granule == (at ^ pi_model_needs.disguise))
      entry->used = now;
    else
      pi_model_needs.use(model, place, at, now);
    if (!PI_UNLIKELY(at != last))
      return;
  }
}

/* Once the other needs are known. */
void pi_model_choose_code(void);
void pi_model_clear_filter(struct pi_model *model);

#endif
