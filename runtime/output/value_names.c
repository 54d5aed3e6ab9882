#include "runtime/output/value_names.h"

#include "common/results/csv.h"
#include "runtime/output/symbols.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* The first of several enumerators with this value, or null. */
static const char *enumerator(struct pi_arena *arena, const char *names, uint64_t value) {
  char key[PI_NUMBER_SIZE + sizeof " ="] = " ";
  stpcpy(pi_format_number(key + 1, value), "=");
  const char *found = strstr(names, key);
  if (!found)
    return NULL;
  found += strlen(key);
  size_t length = strcspn(found, " ");
  return memcpy(pi_arena_alloc(arena, length + 1), found, length);
}

static const char *own_name(struct pi_value_namer *namer, const char *type, uint64_t value) {
  if (*type == PI_VALUE_SIGNED || *type == PI_VALUE_UNSIGNED)
    return enumerator(namer->arena, type + 1, value);
  if (!namer->symbols)
    namer->symbols = pi_symbols_new(namer->arena);
  return pi_address_name(namer->symbols, value, *type == PI_VALUE_STRING);
}

const char *pi_value_name(struct pi_value_namer *namer, const struct pi_site *site,
                          uint64_t value) {
  if (value == PI_NO_VALUE)
    return "[none]";
  const char *type = site->description.value_type, *name = own_name(namer, type, value);
  /* That word is the row of the values past the limit. */
  if (name)
    return strcmp(name, "other") == 0 ? "::other" : name;
  char text[PI_NUMBER_SIZE + sizeof "-"];
  snprintf(text, sizeof text,
           *type == PI_VALUE_SIGNED     ? "%" PRId64
           : *type == PI_VALUE_UNSIGNED ? "%" PRIu64
                                        : "0x%" PRIx64,
           value);
  return pi_arena_string(namer->arena, text);
}
