/* Any bytes as an event list and as a formula: no crash, and a canonical name is a fixed point. */
#include "common/events/formula.h"
#include "common/events/names.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static void check_name(const char *typed) {
  char name[PI_EVENT_NAME_SIZE], again[PI_EVENT_NAME_SIZE];
  assert(*typed);
  if (!pi_canonical_event_name(typed, name))
    return;
  bool fits = pi_canonical_event_name(name, again);
  assert(fits && strcmp(name, again) == 0);
  struct pi_spelling spelling = {.typed = name};
  pi_spelling_consider(&spelling, "PAPI_TOT_CYC");
  pi_spelling_consider(&spelling, name);
  assert(spelling.nearest[0] && spelling.distance == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *text = strndup((const char *)data, size);
  char name[PI_EVENT_NAME_SIZE];
  for (const char *rest = text; pi_next_event_name(&rest, name);)
    check_name(name);
  const int64_t terms[] = {0, -1, INT64_MIN, INT64_MAX};
  struct pi_formula formula;
  if (pi_formula_compile(&formula, "DERIVED_POSTFIX", text, sizeof terms / sizeof *terms))
    pi_formula_value(&formula, terms);
  free(text);
  return 0;
}
