/* The sizes of the model: PAPIINSTR_SIM, and this CPU's for what that leaves out. */
#ifndef PAPIINSTR_RUNTIME_SIMULATION_GEOMETRY_H
#define PAPIINSTR_RUNTIME_SIMULATION_GEOMETRY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum pi_level {
  PI_L1,
  PI_L2,
  PI_L3,
  PI_TLB,
  PI_LEVELS
};

enum {
  PI_MODEL_PAGE_BITS = 12,
  PI_GEOMETRY_TEXT_SIZE = 160,
};

struct pi_geometry {
  struct {
    uint64_t size; /* bytes; for the TLB, entries */
    uint64_t ways;
  } levels[PI_LEVELS];
  uint64_t line;
};

struct pi_geometry pi_geometry_of_cpu(void);
/* Returns null, or why `text` is wrong; `geometry` is then as it was. */
const char *pi_geometry_parse(struct pi_geometry *geometry, const char *text,
                              char why[PI_GEOMETRY_TEXT_SIZE]);
/* In the form that it parses. */
void pi_geometry_print(const struct pi_geometry *geometry, char text[PI_GEOMETRY_TEXT_SIZE]);

static inline uint64_t pi_geometry_entries(const struct pi_geometry *geometry,
                                           enum pi_level level) {
  return geometry->levels[level].size / (level == PI_TLB ? 1 : geometry->line);
}

#endif
