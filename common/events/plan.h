/* What has to be counted. An event is what the user named and gets a column; a term is one counter.
 * A derived preset is a formula over several terms. */
#ifndef PAPIINSTR_COMMON_EVENTS_PLAN_H
#define PAPIINSTR_COMMON_EVENTS_PLAN_H

#include "common/events/cpu.h"
#include "common/events/formula.h"

#include <stdbool.h>
#include <stdint.h>

enum {
  PI_MAX_EVENTS = 16,
  PI_MAX_TERMS = 16,
  PI_EVENT_NAME_SIZE = 256,
  PI_REASON_SIZE = 512,
};

enum pi_term_kind {
  PI_TERM_HARDWARE, /* takes one of the PMU's counters */
  PI_TERM_SOFTWARE,
  PI_TERM_FAULTS,    /* a software event that a ring can count */
  PI_TERM_SWITCHES,  /* likewise, and so can getrusage */
  PI_TERM_USAGE,     /* faults or switches, where perf_event_open is refused */
  PI_TERM_SIMULATED, /* by the runtime, in a program that is compiled with `simulate` */
  PI_TERM_PAPI,      /* read through a PAPI event set */
};

/* The fields of perf_event_attr that say what to count. It has no padding. */
struct pi_perf_code {
  uint64_t config, config1, config2;
  uint32_t type;
  bool exclude_user, exclude_kernel, exclude_hv, exclude_guest;
};

struct pi_term {
  /* What a probe adds to it depends on the probe alone, so it can be calibrated and subtracted.
   * Not true of what the kernel or the program counts. */
  bool steady_cost;
  enum pi_term_kind kind;
  /* A hardware term has a code for each kind of core whose bit is set. Others have codes[0]. */
  unsigned core_kinds;
  struct pi_perf_code codes[PI_MAX_CORE_KINDS];
  int component;                      /* PI_TERM_PAPI only */
  char papi_name[PI_EVENT_NAME_SIZE]; /* likewise */
};

struct pi_event {
  char name[PI_EVENT_NAME_SIZE];
  const char *reader; /* how it is read, for run.csv */
  uint32_t terms;     /* bit i: it uses term i */
  bool is_cpu_time;   /* it is time_ns less off_cpu_ns, and has no terms and no formula */
  struct pi_formula formula;
};

enum pi_plan_mode {
  PI_PLAN_DIRECT,    /* perf events directly, other components through PAPI */
  PI_PLAN_PAPI,      /* everything through PAPI */
  PI_PLAN_PERF_ONLY, /* for counting more than one thread, which event sets cannot do */
};

/* All zeros is an empty plan in PI_PLAN_DIRECT. */
struct pi_event_plan {
  unsigned event_count, term_count;
  struct pi_event events[PI_MAX_EVENTS];
  struct pi_term terms[PI_MAX_TERMS];
  enum pi_plan_mode mode;
  bool simulated;    /* its events come from a model, whose run time says nothing of the program */
  const char *model; /* for run.csv, if so */
};

/* The term that counts `code`, which goes to every kind of core if it is a generic or raw one. */
struct pi_term pi_perf_term(struct pi_perf_code code);
bool pi_same_term(const struct pi_term *a, const struct pi_term *b);

static inline uint32_t pi_all_terms(const struct pi_event_plan *plan) {
  return (1U << plan->term_count) - 1;
}

/* A bit for each term of that kind. */
uint32_t pi_terms_of_kind(const struct pi_event_plan *plan, enum pi_term_kind kind);

/* The event's value, given a count for each term. Integer arithmetic, async-signal-safe. */
int64_t pi_event_value(const struct pi_event_plan *plan, unsigned event, const int64_t *terms);

#endif
