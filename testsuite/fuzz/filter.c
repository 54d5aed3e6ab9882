/* Any bytes as a filter file and as one rule: no crash, and every refusal has a cause. */
#include "common/filter/filter.h"
#include "common/profile.h"

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static void decide_some(const struct pi_filter *filter, const char *input) {
  const char *line = strndupa(input, strcspn(input, "\n"));
  const struct pi_filter_subject subjects[] = {
      {"main", "main", "", .file = "/src/main.c"},
      {"__odp_schedule", "__odp_schedule", "", "/usr/include/odp.h", .in_system_header = true},
      {"ns::V::operator[]", "_ZN2ns1VixEi", "ns::V::operator[](int)", "/v.h",
       "int& ns::V::operator[](int)", .is_inline = true},
      {"m::f [omp 0]", "__m_MOD_f._omp_fn.0", "", .file = "/m.f90"},
      {line, line, line, line, .declaration = line},
  };
  for (size_t i = 0; i < sizeof subjects / sizeof *subjects; i++) {
    struct pi_filter_verdict verdict = pi_filter_decide(filter, &subjects[i]);
    assert(verdict.rule || verdict.reason);
    assert(verdict.profile & (PI_PROFILE_FUNCTION | PI_PROFILE_GRAPH));
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct pi_arena arena = {0};
  char *input = memcpy(pi_arena_alloc(&arena, size + 1), data, size);
  struct pi_filter *filter = pi_filter_new(&arena, PI_PROFILE_FUNCTION);
  struct pi_filter_error file_error = {0}, rule_error = {0};
  /* The parsers work in place. AddressSanitizer sees overruns of malloc's memory only. */
  char *text = strdup(input);
  bool file_is_valid = pi_filter_add_text(filter, text, "f", &file_error);
  bool rule_is_valid = pi_filter_add_rule(filter, input, &rule_error);
  assert(file_is_valid || (file_error.line && *file_error.cause));
  assert(rule_is_valid || *rule_error.cause);
  decide_some(filter, input);
  free(text);
  pi_arena_release(&arena);
  return 0;
}
