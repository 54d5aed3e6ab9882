/* functions COUNT SHAPE: stands in for the plugin, which would take a minute to compile so many.
 * The functions are called side by side (flat), each from the one before (chain), or each from each
 * (pairs). */
#include "common/abi.h"
#include "common/description.h"
#include "common/profile.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct pi_unit unit = {.abi_version = PI_ABI_VERSION};

static void describe(size_t count) {
  unsigned char *description = malloc(count * 64);
  for (size_t i = 0; i < count; i++) {
    char name[24];
    snprintf(name, sizeof name, "f%zu", i);
    struct pi_site_description site = {.profile = PI_PROFILE_FUNCTION,
                                       .name = name,
                                       .symbol = name,
                                       .signature = "",
                                       .declaration = "",
                                       .aliases = "",
                                       .file = "/f.c",
                                       .call_file = "",
                                       .value_type = ""};
    unit.description_size += pi_site_encode(&site, NULL, description + unit.description_size);
  }
  unit.description = description;
  unit.slots = calloc(count, sizeof *unit.slots);
  unit.slot_count = count;
}

static struct pi_token *enter(size_t function) {
  return unit.hooks.enter(&unit.slots[function], 1 << 20);
}

int main(int argc, char **argv) {
  size_t count = strtoul(argv[argc - 2], NULL, 10);
  const char *shape = argv[argc - 1];
  describe(count);
  papiinstr_register(&unit);
  for (size_t i = 0; i < count; i++) {
    struct pi_token *token = enter(i);
    for (size_t j = 0; strcmp(shape, "pairs") == 0 && j < count; j++)
      unit.hooks.leave(enter(j));
    if (strcmp(shape, "chain") != 0)
      unit.hooks.leave(token);
  }
}
