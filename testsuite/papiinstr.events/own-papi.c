/* Uses PAPI itself, twice over, and prints everything that PAPI answers. */
#include "testsuite/lib/workload.h"

#include <papi.h>
#include <stdio.h>

__attribute__((noipa)) static void faults(const struct pages *pages) {
  touch(pages);
}

static void use_papi(void) {
  struct pages measured = fresh_pages(50), own = fresh_pages(30);
  long long before = 0, after = 0;
  int set = PAPI_NULL;
  printf("initialized %d\n", PAPI_is_initialized());
  printf("init %d\n", PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT);
  printf("create %d\n", PAPI_create_eventset(&set));
  printf("add %d\n", PAPI_add_named_event(set, "perf::PAGE-FAULTS"));
  printf("start %d\n", PAPI_start(set));
  faults(&measured);
  PAPI_read(set, &before);
  PAPI_read(set, &before);
  touch(&own);
  PAPI_read(set, &after);
  printf("set %d counted %lld\n", set, after - before);
  printf("stop %d\n", PAPI_stop(set, &after));
  PAPI_shutdown();
}

int main(void) {
  struct pages first = fresh_pages(50), last = fresh_pages(50);
  faults(&first);
  use_papi();
  use_papi();
  faults(&last);
  return 0;
}
