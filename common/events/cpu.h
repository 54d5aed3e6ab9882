/* This machine's CPU, as the kernel sees it. A hybrid one has several kinds of core, each with a
 * PMU of its own: an event is opened on one of them, and stands still on the others. */
#ifndef PAPIINSTR_COMMON_EVENTS_CPU_H
#define PAPIINSTR_COMMON_EVENTS_CPU_H

#include <sched.h>
#include <stdbool.h>
#include <stdint.h>

enum {
  PI_MAX_CORE_KINDS = 3
};

/* Cores that give the same codes to the events of presets.c. */
enum pi_design {
  PI_DESIGN_UNKNOWN = 0,
  PI_DESIGN_SKYLAKE = 1 << 0,
  PI_DESIGN_ICE_LAKE = 1 << 1,
  PI_DESIGN_GOLDEN_COVE = 1 << 2,
  PI_DESIGN_GRACEMONT = 1 << 3,
  PI_DESIGN_CRESTMONT = 1 << 4,
  PI_DESIGN_LION_COVE = 1 << 5,
  PI_DESIGN_SKYMONT = 1 << 6,
  PI_DESIGN_ZEN = 1 << 7,   /* and Zen 2 */
  PI_DESIGN_ZEN_3 = 1 << 8, /* and Zen 4 */
  PI_DESIGN_ZEN_5 = 1 << 9,
  PI_DESIGN_ARM = 1 << 10,
  PI_DESIGN_HASWELL = 1 << 11, /* and Broadwell */
};

struct pi_core_kind {
  char pmu[32];
  uint32_t type; /* perf_event_attr.type for its raw codes */
  enum pi_design design;
  cpu_set_t cpus; /* only of a hybrid CPU */
};

struct pi_cpu {
  unsigned kind_count;                          /* at least 1, PMU or not */
  struct pi_core_kind kinds[PI_MAX_CORE_KINDS]; /* on Intel, the P-cores first */
  bool is_intel, is_virtual;
};

/* Two threads must not make the first call at once. */
const struct pi_cpu *pi_cpu(void);

/* The time-stamp counter follows the clock rate, or stops when idle. This looks at no PMU. */
bool pi_timer_varies(void);

/* A bit for each kind of core. */
unsigned pi_all_core_kinds(void);

#endif
