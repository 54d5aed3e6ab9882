/* The kernel's generic events. They need no library and count on CPUs that PAPI does not know. */
#ifndef PAPIINSTR_COMMON_EVENTS_GENERIC_H
#define PAPIINSTR_COMMON_EVENTS_GENERIC_H

#include <stdint.h>

#define PI_GENERIC_PREFIX "perf::"

struct pi_generic_event {
  const char *name; /* libpfm's, without the prefix */
  uint32_t type;
  uint64_t config;
  const char *same_preset; /* the preset that means the same, or "" */
  const char *near_presets;
  const char *description;
};

/* Ends with a null name. */
extern const struct pi_generic_event pi_generic_events[];

/* Each returns null if there is none. */
const struct pi_generic_event *pi_generic_event(const char *name);
const struct pi_generic_event *pi_generic_same_as(const char *preset);
const struct pi_generic_event *pi_generic_nearest_to(const char *preset);

#endif
