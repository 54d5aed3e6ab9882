#include "common/events/topdown.h"

#include <linux/perf_event.h>

enum {
  SLOTS = 0x0400,
  FIRST_FRACTION = 0x8000,
  FRACTION_BITS = 0x0700,
};

static uint64_t intel_code(const struct pi_term *term) {
  bool is_raw = term->kind == PI_TERM_HARDWARE && term->codes->type == PERF_TYPE_RAW;
  return is_raw && pi_cpu()->is_intel ? term->codes->config : 0;
}

bool pi_is_topdown_slots(const struct pi_term *term) {
  return intel_code(term) == SLOTS;
}

bool pi_is_topdown_fraction(const struct pi_term *term) {
  return (intel_code(term) & ~(uint64_t)FRACTION_BITS) == FIRST_FRACTION;
}

struct pi_term pi_topdown_slots_of(const struct pi_term *fraction) {
  struct pi_term slots = *fraction;
  slots.codes->config = SLOTS;
  return slots;
}
