#include "cli/view/counted.h"

#include "cli/base/message.h"
#include "cli/view/measure.h"

bool has_no_place(const struct function *function, int measure) {
  return measure != MEASURE_COUNT && function_counted_only(function);
}

void say_what_is_left_out(const struct result *result, int measure) {
  unsigned count = 0;
  for (unsigned i = 0; i < result->functions->len; i++)
    count += has_no_place(result->functions->pdata[i], measure);
  if (count > 0)
    say("counted-only functions are left out, and their cost is in their callers: %u", count);
}
