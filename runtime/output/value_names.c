#include "runtime/output/value_names.h"

#include "common/results/csv.h"

const char *pi_value_name(const struct pi_site *site, uint64_t value, struct pi_arena *arena) {
  (void)site;
  char text[PI_NUMBER_SIZE + 1];
  *pi_format_number(text, value) = '\0';
  return pi_arena_string(arena, text);
}
