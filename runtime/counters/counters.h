/* A thread's counters: the direct reader and PAPI event sets behind one interface. */
#ifndef PAPIINSTR_RUNTIME_COUNTERS_COUNTERS_H
#define PAPIINSTR_RUNTIME_COUNTERS_COUNTERS_H

#include "common/events/plan.h"

/* The probes are compiled once for each shape, so the common ones have no loop and no call. */
enum pi_shape {
  PI_SHAPE_NONE,     /* no terms */
  PI_SHAPE_ONE_RING, /* one term, read from a ring's head */
  PI_SHAPE_ONE_PMC,  /* one term, read by rdpmc or mrs */
  PI_SHAPE_ANY,
};

struct pi_counters {
  enum pi_shape shape;
  uint32_t counting; /* bit i: term i has counted ever since pi_counters_open */
};

/* Resolves `list` (null for the default) once for the process, and reports through `problem`, in
 * one line each, what cannot count. May call malloc and dlopen, except for the list "none". */
const struct pi_event_plan *pi_counters_plan(const char *list, bool through_papi,
                                             void (*problem)(const char *line));

/* For the calling thread. A term that cannot be opened reads as a constant. */
void pi_counters_open(struct pi_counters *counters);
void pi_counters_close(struct pi_counters *counters);
/* In a forked child, for each open set of the parent's: frees it and leaves the parent counting. */
void pi_counters_abandon(struct pi_counters *counters);

/* Stores each term's running total. Only the owner may call it, and with `shape` a constant: either
 * counters->shape or PI_SHAPE_ANY. It keeps errno and the floating-point state. */
static inline __attribute__((always_inline)) void
pi_counters_read(struct pi_counters *counters, enum pi_shape shape, uint64_t *totals);

/* The same totals from any thread or a signal handler, while the owner is not reading. Returns a
 * bit for each term that it could read. */
uint32_t pi_counters_peek(struct pi_counters *counters, uint64_t *totals);

#endif
