#include "runtime/base/check.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

const char *const pi_clamp_names[PI_CLAMP_KINDS] = {
    [PI_CLAMP_DURATION] = "duration", [PI_CLAMP_TIME] = "time",   [PI_CLAMP_EVENT] = "event",
    [PI_CLAMP_EXACT] = "exact_event", [PI_CLAMP_COUNT] = "count",
};

/* It takes no lock, and no handler gets to hide the failure. */
void pi_check_failed(const char *condition, const char *place) {
  char line[512];
  int length = snprintf(line, sizeof line, "papiinstr: %s: not true: %.400s\n", place, condition);
  ssize_t written = write(STDERR_FILENO, line, (size_t)length);
  (void)written;
  signal(SIGABRT, SIG_DFL);
  abort();
}
